package skein.engine.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.SortKey;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.engine.collect.GroupRows;
import skein.engine.key.KeyTable;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.sort.RowSorter;
import skein.engine.spill.Allowance;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Finds groups in rows that are in memory, by numbering their keys.
final class HashedGroups implements GroupFinder {
  /// A group number, and a place in the order or a value.
  private static final int BYTES_PER_ROW = Integer.BYTES + Long.BYTES;

  /// The rows of all groups, one group after the other.
  private interface Arrangement {
    GroupRows between(int start, int end);
  }

  private final Allowance allowance;

  /// Null without keys, when all rows are of group 0.
  private final @Nullable KeyTable table;

  private final VectorBuffer numbers = new VectorBuffer();

  /// Where each group starts, and then where the last one ends.
  private final int[] starts;

  private final Arrangement arrangement;
  private int[] expected = {};

  private HashedGroups(
      Allowance allowance, @Nullable KeyTable table, int[] starts, Arrangement arrangement) {
    this.allowance = allowance;
    this.table = table;
    this.starts = starts;
    this.arrangement = arrangement;
  }

  /// Null if there is no memory for the keys.
  ///
  /// @param rows their first columns are the keys
  /// @param order within a group
  static @Nullable HashedGroups of(
      Batch rows, List<SqlType> types, int keyCount, List<SortKey> order, QueryContext context) {
    var allowance = new Allowance(context, 0);
    KeyTable table = keyCount == 0 ? null : KeyTable.forOneWorker(types.subList(0, keyCount));
    int[] groups = number(rows, keyCount, table, allowance, context.cancellation());
    if (groups == null) {
      allowance.close();
      return null;
    }
    var starts = new int[(table == null ? 1 : table.size()) + 1];
    for (int group : groups) {
      starts[group + 1]++;
    }
    for (int group = 1; group < starts.length; group++) {
      starts[group] += starts[group - 1];
    }
    if (types.size() == keyCount + 1
        && order.size() == 1
        && RankedValues.suits(rows, types, order.getFirst())) {
      var ranked =
          new RankedValues(rows, types, order.getFirst(), groups, starts, context.cancellation());
      return new HashedGroups(allowance, table, starts, ranked::between);
    }
    int[] sorted =
        order.isEmpty()
            ? byGroup(groups, starts)
            : byGroupAndOrder(rows, types, groups, order, context);

    return new HashedGroups(allowance, table, starts, new ListedRows(rows, sorted)::between);
  }

  private static int @Nullable [] number(
      Batch rows,
      int keyCount,
      @Nullable KeyTable table,
      Allowance allowance,
      Cancellation cancellation) {
    long rowBytes = (long) BYTES_PER_ROW * rows.rowCount();
    if (!allowance.covers(rowBytes)) {
      return null;
    }
    var groups = new int[rows.rowCount()];
    var keys = new Batch(rows.rowCount(), rows.columns().subList(0, keyCount));
    var buffer = new BatchBuffer();
    var ids = new int[Math.min(groups.length, Settings.MAX_BATCH_ROWS)];
    for (int first = 0; table != null && first < groups.length; first += ids.length) {
      Turns.giveWay(cancellation);
      int count = Math.min(ids.length, groups.length - first);
      table.findOrAdd(buffer.pick(keys, Rows.range(first, count)), ids);
      System.arraycopy(ids, 0, groups, first, count);
      if (!allowance.covers(rowBytes + 2 * table.sizeBytes())) {
        return null;
      }
    }
    return groups;
  }

  private static int[] byGroup(int[] groups, int[] starts) {
    int[] next = starts.clone();
    var sorted = new int[groups.length];
    for (int row = 0; row < groups.length; row++) {
      sorted[next[groups[row]]++] = row;
    }
    return sorted;
  }

  private static int[] byGroupAndOrder(
      Batch rows, List<SqlType> types, int[] groups, List<SortKey> order, QueryContext context) {
    var columns = new ArrayList<>(rows.columns());
    columns.add(FixedVector.of(Arrays.stream(groups).asLongStream().toArray()));
    return RowSorter.order(
        new Batch(rows.rowCount(), columns),
        Stream.concat(types.stream(), Stream.of(SqlType.INTEGER)).toList(),
        Stream.concat(Stream.of(SortKey.ascending(types.size())), order.stream()).toList(),
        context.cancellation());
  }

  @Override
  public void expect(Batch keys) {
    expected = numbers.entries(keys.rowCount());
    if (table != null) {
      table.findOrAdd(keys, expected);
    }
  }

  @Override
  public GroupRows find(int group) {
    int number = expected[group];
    return number < starts.length - 1
        ? arrangement.between(starts[number], starts[number + 1])
        : arrangement.between(0, 0);
  }

  @Override
  public void close() {
    allowance.close();
  }
}
