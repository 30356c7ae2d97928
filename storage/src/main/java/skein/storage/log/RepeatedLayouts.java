package skein.storage.log;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.storage.log.LogRecord.Change;
import skein.storage.log.LogRecord.Prepare;
import skein.storage.part.Layout;
import skein.storage.stash.StashedRows;

/// A layout outweighs the single row that it comes with, so a log file repeats none: a [Prepare]
/// leaves it out if it is the one before for the same table.
final class RepeatedLayouts {
  private final Map<Long, Layout> latest = new HashMap<>();

  LogRecord leaveOut(LogRecord record) {
    return change(
        record,
        (tableId, layout) ->
            requireNonNull(layout).equals(latest.put(tableId, layout)) ? null : layout);
  }

  LogRecord putBack(LogRecord record) {
    return change(
        record,
        (tableId, layout) -> latest.compute(tableId, (_, old) -> layout == null ? old : layout));
  }

  private interface Replacement {
    @Nullable Layout of(long tableId, @Nullable Layout layout);
  }

  private static LogRecord change(LogRecord record, Replacement replacement) {
    if (!(record instanceof Prepare prepare)) {
      return record;
    }
    var changes = new ArrayList<Change>();
    for (Change change : prepare.changes()) {
      StashedRows rows = change.stashed();
      if (rows != null) {
        rows =
            new StashedRows(
                replacement.of(change.tableId(), rows.layout()), rows.rowCount(), rows.blocks());
      }
      changes.add(new Change(change.tableId(), change.parts(), rows, change.deleted()));
    }
    return new Prepare(prepare.transaction(), prepare.nextRowId(), changes);
  }
}
