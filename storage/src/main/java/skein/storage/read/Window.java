package skein.storage.read;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.engine.block.RowGroup;
import skein.storage.index.Candidates;
import skein.storage.part.Committed;
import skein.storage.part.Layout;
import skein.storage.part.StoredGroup;
import skein.storage.part.StoredRows;
import skein.storage.rowid.RowIdSet;

/// Which rows of a part or a run had been added for a reader.
///
/// @param snapshot rows with a later stamp had not; [Long#MAX_VALUE] if stamps do not matter
/// @param rowIdLimit nor had those from this id on
public record Window(StoredRows rows, long snapshot, long rowIdLimit) {
  public static Window all(StoredRows rows) {
    return new Window(rows, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /// Empty if `snapshot` is before all rows.
  public static Optional<Window> at(Committed<?> committed, long snapshot) {
    StoredRows rows = committed.rows();
    if (committed.timestamp() <= snapshot) {
      return Optional.of(all(rows));
    }
    return rows.layout().isStamped()
        ? Optional.of(new Window(rows, snapshot, Long.MAX_VALUE))
        : Optional.empty();
  }

  /// Adds the groups that may have visible rows.
  public void scan(long tableId, RowIdSet deleted, List<RowGroup> groups) {
    for (StoredGroup group : rows.groups()) {
      boolean isOutside =
          (snapshot != Long.MAX_VALUE && group.min(Layout.COMMITTED_AT) > snapshot)
              || (rowIdLimit != Long.MAX_VALUE && group.min(Column.ROW_ID) >= rowIdLimit);
      if (!isOutside) {
        groups.add(new VisibleGroup(group, tableId, () -> liveRows(group, deleted)));
      }
    }
  }

  /// Adds groups with those of the candidates that are visible.
  public void pick(
      long tableId, Candidates candidates, LongPredicate isDeleted, List<RowGroup> groups) {
    for (int number : candidates.groups()) {
      StoredGroup group = rows.groups().get(number);
      int[] found = candidates.rows(number);
      long[] ids = group.longs(Column.ROW_ID, found);
      long[] stamps = hasLaterRows(group) ? group.longs(Layout.COMMITTED_AT, found) : null;
      int count = 0;
      for (int at = 0; at < found.length; at++) {
        if (ids[at] < rowIdLimit
            && (stamps == null || stamps[at] <= snapshot)
            && !isDeleted.test(ids[at])) {
          found[count++] = found[at];
        }
      }
      if (count > 0) {
        groups.add(PickedRows.of(group, tableId, Arrays.copyOf(found, count)));
      }
    }
  }

  private long @Nullable [] liveRows(StoredGroup group, RowIdSet deleted) {
    long[] live = group.rowsOutside(deleted);
    if (hasLaterRows(group)) {
      live = upTo(group, Layout.COMMITTED_AT, snapshot, live);
    }
    if (rowIdLimit != Long.MAX_VALUE && group.max(Column.ROW_ID) >= rowIdLimit) {
      live = upTo(group, Column.ROW_ID, rowIdLimit - 1, live);
    }
    return live;
  }

  private boolean hasLaterRows(StoredGroup group) {
    return snapshot != Long.MAX_VALUE && group.max(Layout.COMMITTED_AT) > snapshot;
  }

  /// Those of `live` whose value in a hidden column is at most `max`.
  private static long[] upTo(StoredGroup group, Column hidden, long max, long @Nullable [] live) {
    long[] values = group.longs(hidden);
    var rows = new long[Math.ceilDiv(group.rowCount(), Long.SIZE)];
    for (int row = 0; row < group.rowCount(); row++) {
      rows[row / Long.SIZE] |= (values[row] <= max ? 1L : 0L) << row;
    }
    for (int word = 0; live != null && word < rows.length; word++) {
      rows[word] &= live[word];
    }
    return rows;
  }
}
