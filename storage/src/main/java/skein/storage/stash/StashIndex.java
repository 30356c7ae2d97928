package skein.storage.stash;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/// A hash table over some columns of a growing [StashRun]. Searches bring it up to date, so a
/// commit need not know which indexes there are.
final class StashIndex {
  private static final int NONE = -1;

  /// The last row of each bucket.
  private int[] heads = {};

  /// For each row, the one before it in its bucket.
  private int[] earlier = {};

  private int rowCount;

  /// Hands over the rows below `limit` that have `hash`, and some others.
  ///
  /// @param hashOfRow works for all rows below `limit`
  synchronized void search(int hash, int limit, IntUnaryOperator hashOfRow, IntConsumer rows) {
    if (limit > earlier.length) {
      earlier = new int[2 * Integer.highestOneBit(limit)];
      heads = new int[earlier.length];
      Arrays.fill(heads, NONE);
      rowCount = 0;
    }
    for (; rowCount < limit; rowCount++) {
      int bucket = bucket(hashOfRow.applyAsInt(rowCount));
      earlier[rowCount] = heads[bucket];
      heads[bucket] = rowCount;
    }
    for (int row = heads[bucket(hash)]; row != NONE; row = earlier[row]) {
      if (row < limit) {
        rows.accept(row);
      }
    }
  }

  private int bucket(int hash) {
    return (int) ((hash * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (heads.length - 1);
  }
}
