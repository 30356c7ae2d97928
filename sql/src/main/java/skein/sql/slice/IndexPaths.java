package skein.sql.slice;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Index;
import skein.core.plan.Expr;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.core.value.Datum;
import skein.sql.estimate.Estimator;
import skein.sql.estimate.Selectivity;
import skein.sql.logical.Node;
import skein.sql.varying.Trace;

/// Finds the ways in which indexes can narrow a scan, and what each costs. The unit of cost is the
/// work of scanning one row of a columnar table.
final class IndexPaths {
  /// To find a key in the index of one part.
  private static final double PROBE_COST = 1_000;

  private static final double ENTRY_COST = 100;
  private static final double ROWS_PER_PART = 4_000_000;

  /// For a range with both ends, over values of which statistics say nothing.
  private static final double CLOSED_RANGE_SHARE = 0.0005;

  /// IN lists on several columns of an index multiply.
  private static final int MAX_RANGES = 10_000;

  /// @param columns those whose conditions the search uses
  /// @param share of the table's rows that it lets through
  /// @param cost of searching, without that of fetching the rows
  /// @param findsOneRow whether it names one value of a unique key
  record Path(
      IndexSearch search,
      ImmutableBitSet columns,
      double share,
      double cost,
      boolean findsOneRow) {}

  private final Node.Scan scan;
  private final Trace trace;
  private final Selectivity selectivity;
  private final double rows;
  private final double parts;

  IndexPaths(Node.Scan scan, Estimator estimator, Trace trace) {
    this.scan = scan;
    this.trace = trace;
    this.selectivity = estimator.storedSelectivity(scan);
    this.rows = estimator.unfilteredRows(scan);
    this.parts = estimator.leaves(scan).size() + rows / ROWS_PER_PART;
  }

  /// For each index, the search for as many of its first columns as the conditions bound.
  List<Path> lookups(List<Expr> conditions) {
    return scan.table().indexes().stream()
        .flatMap(index -> Stream.ofNullable(lookup(index, conditions)))
        .toList();
  }

  /// The searches for the keys of a join, which has `keyCount` of them.
  List<Path> joinLookups(RuntimeFilter filter, double keyCount) {
    var paths = new ArrayList<Path>();
    for (Index index : scan.table().indexes()) {
      if (scan.idOf(index.columnIds().getFirst()) == filter.column()
          && (!index.hashed() || index.columnIds().size() == 1)) {
        double share =
            Math.min(keyCount / selectivity.columns().apply(filter.column()).domain(), 1);
        paths.add(
            new Path(
                new IndexSearch.JoinKeys(keyOf(index), filter.id()),
                ImmutableBitSet.of(filter.column()),
                share,
                cost(keyCount, share),
                false));
      }
    }
    return paths;
  }

  private @Nullable Path lookup(Index index, List<Expr> conditions) {
    var prefix = new ArrayList<List<Datum>>();
    var used = ImmutableBitSet.builder();
    ColumnBounds next = ColumnBounds.NONE;
    double share = 1;
    long rangeCount = 1;
    for (int catalogId : index.columnIds()) {
      int id = scan.idOf(catalogId);
      ColumnBounds bounds = ColumnBounds.of(id, conditions, trace);
      List<Datum> values = bounds.values();
      if (bounds.conditions().isEmpty()
          || (!prefix.isEmpty() && rangeCount * values.size() > MAX_RANGES)) {
        break;
      }
      used.set(id);
      share *= share(id, bounds);
      if (values.isEmpty()) {
        next = bounds;
        break;
      }
      prefix.add(values);
      rangeCount *= values.size();
    }
    boolean isWholeKey = prefix.size() == index.columnIds().size();
    if (used.isEmpty() || (index.hashed() && !isWholeKey)) {
      return null;
    }
    boolean isUnique = isWholeKey && index.isUnique();
    share = isUnique ? Math.min(share, (double) rangeCount / rows) : share;
    var ranges = new ArrayList<IndexSearch.Range>();
    for (List<Datum> values : Lists.cartesianProduct(prefix)) {
      ranges.add(new IndexSearch.Range(List.copyOf(values), next.low(), next.high()));
    }
    return new Path(
        new IndexSearch.Lookup(keyOf(index), ranges),
        used.build(),
        share,
        cost(ranges.size(), share),
        isUnique && ranges.size() == 1);
  }

  private double share(int column, ColumnBounds bounds) {
    boolean isClosed = bounds.low() != null && bounds.high() != null;
    return isClosed && !selectivity.columns().apply(column).hasRange()
        ? CLOSED_RANGE_SHARE
        : selectivity.of(bounds.conditions());
  }

  private double cost(double probes, double share) {
    return probes * parts * PROBE_COST + rows * share * ENTRY_COST;
  }

  private IndexSearch.Key keyOf(Index index) {
    return new IndexSearch.Key(index.name(), index.hashed(), scan.table().columnsOf(index));
  }
}
