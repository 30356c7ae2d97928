package skein.engine.join;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.key.KeyDirectory;
import skein.engine.key.KeySet;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.VectorBuffer;

/// The rows of a join's build side, grouped by key.
final class BuildSide {
  private final Batch rows;

  /// For a merge join.
  private final @Nullable SortedKeys sorted;

  /// For a hash join. All rows of a nested loop have the key 0.
  private final @Nullable KeyDirectory directory;

  /// Where each key's rows start in `rowsByKey`; null if every key has one row.
  private final int @Nullable [] starts;

  /// Null if the rows already are in the order of their keys.
  private final int @Nullable [] rowsByKey;

  /// @param firstKey the summary of the first key column, if there is one
  BuildSide(PlanNode.Join join, Batch rows, @Nullable KeySet firstKey, Cancellation cancellation) {
    this.rows = rows;
    if (join.merge() != null) {
      this.sorted = new SortedKeys(join, join.merge(), rows, cancellation);
      this.directory = null;
      this.starts = sorted.starts();
      this.rowsByKey = sorted.order();
      return;
    }
    this.sorted = null;
    int[] keyOfRow = new int[rows.rowCount()];
    List<Integer> columns = join.keys().stream().map(PlanNode.JoinKey::buildColumn).toList();
    List<SqlType> types = columns.stream().map(join.build().types()::get).toList();
    this.directory =
        columns.isEmpty()
            ? null
            : KeyDirectory.of(types, rows.select(columns), firstKey, keyOfRow, cancellation);
    int keyCount = directory == null ? 1 : directory.size();
    this.starts = keyCount == keyOfRow.length ? null : countRows(keyOfRow, keyCount);
    this.rowsByKey = isAscending(keyOfRow) ? null : arrange(keyOfRow, starts);
  }

  private static int[] countRows(int[] keyOfRow, int keyCount) {
    int[] starts = new int[keyCount + 1];
    for (int key : keyOfRow) {
      starts[key + 1]++;
    }
    for (int key = 0; key < keyCount; key++) {
      starts[key + 1] += starts[key];
    }
    return starts;
  }

  private static boolean isAscending(int[] keyOfRow) {
    int row = 1;
    while (row < keyOfRow.length && keyOfRow[row - 1] <= keyOfRow[row]) {
      row++;
    }
    return row >= keyOfRow.length;
  }

  private static int[] arrange(int[] keyOfRow, int @Nullable [] starts) {
    int[] arranged = new int[keyOfRow.length];
    int[] next = starts == null ? null : starts.clone();
    for (int row = 0; row < keyOfRow.length; row++) {
      arranged[next == null ? keyOfRow[row] : next[keyOfRow[row]]++] = row;
    }
    return arranged;
  }

  Batch rows() {
    return rows;
  }

  boolean hasUniqueKeys() {
    return starts == null;
  }

  /// Writes the number of each of `keys`, or -1, to `ids`.
  void find(Batch keys, VectorBuffer scratch, int[] ids) {
    if (sorted != null) {
      sorted.find(keys, ids);
    } else if (directory == null) {
      Arrays.fill(ids, 0, keys.rowCount(), rows.rowCount() == 0 ? -1 : 0);
    } else {
      directory.find(keys, scratch, ids);
    }
  }

  /// The rows of `key` are at the positions from its start up to that of the next key.
  int start(int key) {
    return starts == null ? key : starts[key];
  }

  int rowAt(int position) {
    return rowsByKey == null ? position : rowsByKey[position];
  }

  long sizeBytes() {
    long ints = (starts == null ? 0L : starts.length) + (rowsByKey == null ? 0 : rowsByKey.length);
    return Integer.BYTES * ints + (directory == null ? 0 : directory.sizeBytes());
  }
}
