package skein.engine.join;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.pipeline.Cancellation;
import skein.engine.sort.RowOrder;
import skein.engine.sort.RowSorter;
import skein.engine.vector.Batch;

/// The index of a merge join: the build rows in the order of their keys, and then of the band's
/// column. Each batch of probe rows is sorted too, and merged with them.
final class SortedKeys {
  private final List<SqlType> types;
  private final List<SortKey> ascending;
  private final RowOrder comparison;
  private final Batch keys;
  private final int[] order;

  /// Where each key's rows start in `order`, and then where the last key's end.
  private final int[] starts;

  SortedKeys(PlanNode.Join join, PlanNode.Merge merge, Batch rows, Cancellation cancellation) {
    List<Integer> columns = join.keys().stream().map(PlanNode.JoinKey::buildColumn).toList();
    List<SqlType> buildTypes = join.build().types();
    this.types = columns.stream().map(buildTypes::get).toList();
    this.ascending = IntStream.range(0, columns.size()).mapToObj(SortKey::ascending).toList();
    this.comparison = new RowOrder(types, ascending);
    this.keys = rows.select(columns);
    Stream<Integer> sorted =
        Stream.concat(
            columns.stream(), Stream.ofNullable(merge.band()).map(PlanNode.Band::buildColumn));
    this.order =
        RowSorter.order(rows, buildTypes, sorted.map(SortKey::ascending).toList(), cancellation);
    this.starts = IntStream.rangeClosed(0, order.length).filter(this::startsKey).toArray();
  }

  private boolean startsKey(int position) {
    return position == 0
        || position == order.length
        || comparison.compare(keys, order[position - 1], keys, order[position]) != 0;
  }

  int[] order() {
    return order;
  }

  int[] starts() {
    return starts;
  }

  /// Writes the number of each of the `wanted` keys, or -1, to `ids`.
  void find(Batch wanted, int[] ids) {
    int keyCount = starts.length - 1;
    int key = 0;
    for (int row : RowSorter.order(wanted, types, ascending)) {
      key = advance(key, wanted, row);
      ids[row] = key < keyCount && compare(key, wanted, row) == 0 ? key : -1;
    }
  }

  /// The first key from `from` on that is not less than the row's. A batch is far shorter than the
  /// build side, so the steps double until they overshoot.
  private int advance(int from, Batch wanted, int row) {
    int keyCount = starts.length - 1;
    int low = from;
    int high = from;
    for (int step = 1; high < keyCount && compare(high, wanted, row) < 0; step *= 2) {
      low = high + 1;
      high = Math.min(high + step, keyCount);
    }
    return firstWhere(low, high, key -> compare(key, wanted, row) >= 0);
  }

  private int compare(int key, Batch wanted, int row) {
    return comparison.compare(keys, order[starts[key]], wanted, row);
  }

  /// The first number in a range from which on `test` holds; `to` if there is none.
  static int firstWhere(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
