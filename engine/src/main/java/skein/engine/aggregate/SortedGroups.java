package skein.engine.aggregate;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;
import skein.engine.collect.GroupRows;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.sort.RowOrder;
import skein.engine.vector.Batch;
import skein.engine.window.Tape;

/// Finds groups in rows that come in the order of their keys. A group need not fit memory.
final class SortedGroups implements GroupFinder, GroupRows {
  private final RowOrder keyOrder;
  private final Tape tape;
  private final Tape.Cursor cursor;
  private Batch expected = new Batch(0, List.of());
  private long start;
  private long end;

  SortedGroups(BatchSource sorted, RowOrder keyOrder, QueryContext context) {
    this.keyOrder = keyOrder;
    this.tape = new Tape(sorted, keyOrder, new RowOrder(List.of(), List.of()), context);
    this.cursor = tape.cursor();
  }

  @Override
  public void expect(Batch keys) {
    expected = keys;
  }

  @Override
  public GroupRows find(int group) {
    start = end;
    tape.forgetBefore(start);
    if (tape.has(start)) {
      int row = cursor.seek(start);
      if (keyOrder.compare(expected, group, cursor.page(), row) == 0) {
        end = cursor.nextBreak(start, Tape.NEW_PARTITION);
      }
    }
    return this;
  }

  @Override
  public long size() {
    return end - start;
  }

  @Override
  public @Nullable Datum get(int column, long position) {
    return cursor.value(start + position, column);
  }

  @Override
  public void close() {
    tape.close();
  }
}
