package skein.storage.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.block.RowGroup;
import skein.engine.hash.DistributionHash;
import skein.engine.sort.RowSorter;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// How an index lays out its entries: the key's columns, or its hash, and then the row's position.
final class Entries {
  static final int PAGE_ROWS = 1024;

  private final IndexKey key;
  private final List<SqlType> keyTypes;
  private final List<SqlType> types;

  Entries(IndexKey key) {
    this.key = key;
    this.keyTypes = key.columns().stream().map(Column::type).toList();
    this.types =
        Stream.concat(
                key.hashed() ? Stream.of(SqlType.BIGINT) : keyTypes.stream(),
                Stream.of(SqlType.BIGINT))
            .toList();
  }

  List<SqlType> types() {
    return types;
  }

  /// The number of columns before the position.
  int keyWidth() {
    return types.size() - 1;
  }

  List<SortKey> order() {
    return IntStream.range(0, keyWidth())
        .mapToObj(column -> new SortKey(column, false, false))
        .toList();
  }

  long position(Batch entries, int row) {
    return ((FixedVector) entries.column(keyWidth())).values()[row];
  }

  /// The entries of all rows of `groups`, sorted and cut into pages.
  List<Batch> pagesOf(List<? extends RowGroup> groups) {
    var builder = new BatchBuilder(types, groups.stream().mapToInt(RowGroup::rowCount).sum());
    for (int group = 0; group < groups.size(); group++) {
      builder.append(entriesOf(groups.get(group), (long) group * RowGroup.MAX_ROWS));
    }
    Batch all = builder.build();
    int[] order = RowSorter.order(all, types, order());
    var pages = new ArrayList<Batch>();
    for (int first = 0; first < order.length; first += PAGE_ROWS) {
      int[] rows = Arrays.copyOfRange(order, first, Math.min(order.length, first + PAGE_ROWS));
      var page = new BatchBuilder(types, rows.length);
      page.append(all, rows, rows.length);
      pages.add(page.build());
    }
    return pages;
  }

  private Batch entriesOf(RowGroup group, long firstPosition) {
    group.prefetch(key.columns());
    var keys =
        new Batch(
            group.rowCount(),
            key.columns().stream().map(column -> group.read(column).toVector()).toList());
    var columns =
        new ArrayList<>(
            key.hashed()
                ? List.<Vector>of(FixedVector.of(DistributionHash.hashes(keyTypes, keys)))
                : keys.columns());
    columns.add(
        FixedVector.of(
            LongStream.range(firstPosition, firstPosition + group.rowCount()).toArray()));
    return new Batch(group.rowCount(), columns);
  }

  /// Rows `2p` and `2p + 1` are the first and the last entry of page `p`.
  Batch fencesOf(List<Batch> pages) {
    var fences = new BatchBuilder(types, 2 * pages.size());
    pages.forEach(page -> fences.append(page, new int[] {0, page.rowCount() - 1}, 2));
    return fences.build();
  }

  /// The values under which the key `values` is sorted.
  List<Datum> sortedForm(List<Datum> values) {
    return key.hashed()
        ? List.of(
            Datum.of(DistributionHash.hashes(keyTypes, Batch.ofRows(keyTypes, List.of(values)))[0]))
        : values;
  }

  /// What a [IndexBloom] knows each entry by.
  long[] hashes(Batch entries) {
    return DistributionHash.hashes(types.subList(0, keyWidth()), entries);
  }

  long hash(List<Datum> sortedForm) {
    return hashes(Batch.ofRows(types.subList(0, keyWidth()), List.of(sortedForm)))[0];
  }

  /// Compares the first columns of an entry with `values`. NULL is last.
  int compare(Batch entries, int row, List<Datum> values) {
    int order = 0;
    for (int column = 0; order == 0 && column < values.size(); column++) {
      Datum value = entries.column(column).get(row);
      order =
          value == null
              ? 1
              : ValueOrder.compare(types.get(column).kind(), value, values.get(column));
    }
    return order;
  }

  /// The first row that is not below `values`, or the number of rows.
  int lowerBound(Batch entries, List<Datum> values) {
    if (values.size() == 1
        && ValueOrder.isByBits(types.getFirst().kind())
        && values.getFirst() instanceof Int128 value
        && value.fitsLong()
        && entries.column(0) instanceof FixedVector keys
        && keys.highs() == null
        && keys.nulls() == null) {
      return lowerBound(keys.values(), entries.rowCount(), value.low());
    }
    return countBelow(entries, values, 0);
  }

  /// The first row that is above `values`, or the number of rows.
  int upperBound(Batch entries, List<Datum> values) {
    return countBelow(entries, values, 1);
  }

  /// How many rows compare with `values` as less than `order`.
  private int countBelow(Batch entries, List<Datum> values, int order) {
    int low = 0;
    int high = entries.rowCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(entries, middle, values) < order) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// The usual key, which a lookup searches for once in each part.
  private static int lowerBound(long[] keys, int count, long key) {
    int found = Arrays.binarySearch(keys, 0, count, key);
    while (found > 0 && keys[found - 1] == key) {
      found = Arrays.binarySearch(keys, 0, found, key);
    }
    return found >= 0 ? found : -found - 1;
  }
}
