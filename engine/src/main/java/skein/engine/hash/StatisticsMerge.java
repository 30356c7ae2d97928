package skein.engine.hash;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;

/// Combines the statistics of separate sets of rows, such as shards or partitions.
public final class StatisticsMerge {
  private StatisticsMerge() {}

  /// The result describes those of `columns` that both sides describe, unless a side has no rows.
  public static TableStatistics merge(
      List<Column> columns, TableStatistics left, TableStatistics right) {
    if (left.rowCount() == 0 || right.rowCount() == 0) {
      return left.rowCount() == 0 ? right : left;
    }
    var merged = new TreeMap<Integer, ColumnStatistics>();
    for (Column column : columns) {
      ColumnStatistics ofLeft = left.columns().get(column.id());
      ColumnStatistics ofRight = right.columns().get(column.id());
      if (ofLeft != null && ofRight != null) {
        merged.put(column.id(), merge(column.type(), ofLeft, ofRight));
      }
    }
    return new TableStatistics(left.rowCount() + right.rowCount(), merged);
  }

  public static ColumnStatistics merge(
      SqlType type, ColumnStatistics left, ColumnStatistics right) {
    var sketch = DistinctSketch.of(left.distinctSketch());
    sketch.merge(DistinctSketch.of(right.distinctSketch()));
    Comparator<Datum> order = (a, b) -> ValueOrder.compare(type.kind(), a, b);
    return new ColumnStatistics(
        left.nullCount() + right.nullCount(),
        first(order, left.min(), right.min()),
        first(order.reversed(), left.max(), right.max()),
        sketch.toBytes());
  }

  private static @Nullable Datum first(
      Comparator<Datum> order, @Nullable Datum left, @Nullable Datum right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return order.compare(left, right) <= 0 ? left : right;
  }
}
