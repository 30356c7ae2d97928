package skein.storage.rowid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import skein.core.catalog.Column;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// Gives out the row ids of one shard. Any thread may call.
public final class RowIds {
  private static final long COUNTER_MASK = (1L << Column.ROW_ID_SHARD_SHIFT) - 1;

  private final long base;
  private final AtomicLong next = new AtomicLong();

  public RowIds(int shard) {
    base = (long) shard << Column.ROW_ID_SHARD_SHIFT;
  }

  /// The ids from `first` on.
  public static FixedVector consecutive(long first, int count) {
    var ids = new long[count];
    Arrays.setAll(ids, row -> first + row);
    return FixedVector.of(ids);
  }

  /// The first of `count` new ids.
  public long reserve(int count) {
    return base + next.getAndAdd(count);
  }

  /// The same rows with new ids as one more column.
  public Batch appendTo(Batch rows) {
    var columns = new ArrayList<>(rows.columns());
    columns.add(consecutive(reserve(rows.rowCount()), rows.rowCount()));
    return new Batch(rows.rowCount(), columns);
  }

  /// No id from this one on has been given out.
  public long next() {
    return base + next.get();
  }

  /// Tells that ids below `id` may be in use.
  public void skipTo(long id) {
    next.accumulateAndGet(id & COUNTER_MASK, Math::max);
  }
}
