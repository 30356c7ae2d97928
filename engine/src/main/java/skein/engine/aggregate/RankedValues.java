package skein.engine.aggregate;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.collect.GroupRows;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.Turns;
import skein.engine.state.Fold;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// The one column of each group, which is also its order. A quicksort goes only as far as it must
/// to settle the positions that are read, so a percentile takes linear time.
final class RankedValues implements GroupRows {
  private static final int SORTED_AT_ONCE = 24;
  private static final int VALUES_PER_TURN = 1 << 16;

  private final long[] values;
  private final boolean isFloat;
  private final boolean isDescending;
  private final Cancellation cancellation;

  /// The positions of the current group that hold their final value.
  private final BitSet settled = new BitSet();

  private int start;
  private int size;

  /// @param groups the group of each row
  /// @param starts the number of rows before each group
  RankedValues(
      Batch rows,
      List<SqlType> types,
      SortKey key,
      int[] groups,
      int[] starts,
      Cancellation cancellation) {
    this.isFloat = types.get(key.column()).kind().isFloat();
    this.isDescending = key.descending();
    this.cancellation = cancellation;
    this.values = new long[groups.length];
    long[] given = ((FixedVector) rows.column(key.column())).values();
    int[] next = starts.clone();
    for (int row = 0; row < groups.length; row++) {
      values[next[groups[row]]++] =
          isFloat
              ? Fold.flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(given[row])))
              : given[row];
    }
  }

  /// Whether the values are longs or doubles, without NULLs.
  static boolean suits(Batch rows, List<SqlType> types, SortKey key) {
    return rows.column(key.column()) instanceof FixedVector column
        && column.highs() == null
        && column.nulls() == null
        && types.get(key.column()).kind() != TypeKind.INTERVAL;
  }

  /// Moves to another group.
  GroupRows between(int from, int to) {
    start = from;
    size = to - from;
    settled.clear();
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Datum get(int column, long position) {
    int rank = isDescending ? size - 1 - (int) position : (int) position;
    while (!settled.get(rank)) {
      int next = settled.nextSetBit(rank);
      divide(settled.previousSetBit(rank) + 1, next < 0 ? size : next);
    }
    long value = values[start + rank];
    return Datum.of(isFloat ? Fold.flipNegative(value) : value);
  }

  /// Settles at least one of the positions from `from` up to `to`.
  private void divide(int from, int to) {
    if (to - from <= SORTED_AT_ONCE) {
      Arrays.sort(values, start + from, start + to);
      settled.set(from, to);
      return;
    }
    if (to - from >= VALUES_PER_TURN) {
      Turns.giveWay(cancellation);
    }
    int last = start + to - 1;
    swap(last, start + ThreadLocalRandom.current().nextInt(from, to));
    long pivot = values[last];
    int below = moveToFront(start + from, last, pivot);
    swap(below, last);
    int end = below + 1;
    // A pivot that is the least value may have many equals, which must not be settled one by one.
    if (below == start + from) {
      end = pivot == Long.MAX_VALUE ? last + 1 : moveToFront(end, last + 1, pivot + 1);
    }
    settled.set(below - start, end - start);
  }

  /// Puts the values below `bound` first, without a branch, and returns where they end.
  private int moveToFront(int from, int to, long bound) {
    int end = from;
    for (int index = from; index < to; index++) {
      long value = values[index];
      values[index] = values[end];
      values[end] = value;
      long difference = value - bound;
      end += (int) ((difference ^ ((value ^ bound) & (difference ^ value))) >>> 63);
    }
    return end;
  }

  private void swap(int one, int other) {
    long value = values[one];
    values[one] = values[other];
    values[other] = value;
  }
}
