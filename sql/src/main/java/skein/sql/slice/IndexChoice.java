package skein.sql.slice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.engine.block.RowGroup;
import skein.sql.estimate.Estimator;
import skein.sql.expression.Expressions;
import skein.sql.hint.Hint;
import skein.sql.logical.Node;
import skein.sql.slice.IndexPaths.Path;
import skein.sql.varying.Trace;

/// Decides whether a scan searches indexes, and which. Costs are in the unit of [IndexPaths].
final class IndexChoice {
  /// Statistics lag behind writes, so a table that seems tiny may not be.
  private static final double FEWEST_ASSUMED_ROWS = 10_000;

  private static final double ROW_TABLE_SCAN_COST = 10;

  /// For the blocks, or the page, that a row is in.
  private static final double FETCH_COST = 5_000;

  /// Rows that were found share their blocks, so columns are at worst read as a scan reads them,
  /// less the testing.
  private static final double MOST_FETCHING_SHARE = 0.5;

  private final Node.Scan scan;
  private final Estimator estimator;
  private final IndexPaths paths;
  private final double rows;
  private final double scanCost;

  /// The only indexes that may be used; empty for any.
  private Set<String> allowed = Set.of();

  IndexChoice(Node.Scan scan, Estimator estimator, Trace trace) {
    this.scan = scan;
    this.estimator = estimator;
    this.paths = new IndexPaths(scan, estimator, trace);
    this.rows = estimator.unfilteredRows(scan);
    this.scanCost = scanCost();
  }

  /// Null if it is cheaper to read all rows.
  ///
  /// @param joinKeys the scan's runtime filters, with the number of keys that each is to have
  /// @param mayScan if not, any search will do
  @Nullable IndexSearch choose(Map<RuntimeFilter, Double> joinKeys, boolean mayScan) {
    List<Path> candidates = candidates(scan.conditions(), List.of());
    joinKeys.forEach(
        (filter, count) -> candidates.addAll(allowedOf(paths.joinLookups(filter, count))));
    Path best = cheapest(candidates);
    return best != null && (best.findsOneRow() || !mayScan || total(best) < scanCost)
        ? best.search()
        : null;
  }

  @Nullable IndexSearch chooseAsHinted(
      Map<RuntimeFilter, Double> joinKeys, List<Hint.Choice> hints) {
    allowed =
        hints.stream()
            .filter(hint -> !hint.forbids())
            .flatMap(hint -> hint.indexes().stream())
            .collect(Collectors.toSet());
    List<Optional<IndexSearch>> options =
        List.of(Optional.empty(), Optional.ofNullable(choose(joinKeys, false)));
    return estimator
        .hints()
        .narrow(
            hints,
            options,
            (search, hint) -> search.isPresent() == (hint.way() == Hint.Way.INDEX_SCAN))
        .getFirst()
        .orElse(null);
  }

  private List<Path> allowedOf(List<Path> all) {
    return all.stream()
        .filter(path -> allowed.isEmpty() || allowed.contains(indexOf(path)))
        .toList();
  }

  private static String indexOf(Path path) {
    return switch (path.search()) {
      case IndexSearch.Lookup lookup -> lookup.index().name();
      case IndexSearch.JoinKeys keys -> keys.index().name();
      case IndexSearch.AllOf _, IndexSearch.AnyOf _ ->
          throw new IllegalArgumentException("a search of several indexes");
    };
  }

  /// @param around the plain conditions that hold around the OR of which `conditions` are an arm
  private List<Path> candidates(List<Expr> conditions, List<Expr> around) {
    var plain = new ArrayList<>(around);
    var disjunctions = new ArrayList<Expr>();
    conditions.forEach(each -> (each instanceof Expr.Or ? disjunctions : plain).add(each));
    var candidates = new ArrayList<>(allowedOf(paths.lookups(plain)));
    for (Expr or : disjunctions) {
      Path any = anyOf(or.operands(), plain);
      if (any != null) {
        candidates.add(any);
      }
    }
    return candidates;
  }

  private @Nullable Path anyOf(List<Expr> arms, List<Expr> around) {
    var searches = new ArrayList<IndexSearch>();
    var columns = ImmutableBitSet.builder();
    double share = 0;
    double cost = 0;
    for (Expr arm : arms) {
      Path path = cheapest(candidates(Exprs.conjuncts(arm), around));
      if (path == null) {
        return null;
      }
      searches.add(path.search());
      columns.addAll(path.columns());
      share += path.share();
      cost += path.cost();
    }
    return new Path(
        new IndexSearch.AnyOf(searches), columns.build(), Math.min(share, 1), cost, false);
  }

  /// The best of the candidates, with each further one that saves more fetching than it costs.
  private @Nullable Path cheapest(List<Path> candidates) {
    candidates.sort(
        Comparator.comparing((Path path) -> !path.findsOneRow())
            .thenComparingDouble(this::total)
            .thenComparingInt(path -> -path.columns().cardinality()));
    Path best = null;
    for (Path path : candidates) {
      if (best == null) {
        best = path;
      } else if (!best.columns().intersects(path.columns())) {
        Path both = allOf(best, path);
        best = total(both) < total(best) ? both : best;
      }
    }
    return best;
  }

  private static Path allOf(Path one, Path other) {
    var searches =
        new ArrayList<>(
            one.search() instanceof IndexSearch.AllOf(var parts) ? parts : List.of(one.search()));
    searches.add(other.search());
    return new Path(
        new IndexSearch.AllOf(searches),
        one.columns().union(other.columns()),
        one.share() * other.share(),
        one.cost() + other.cost(),
        one.findsOneRow());
  }

  private double total(Path path) {
    double fetching = rows * path.share() * FETCH_COST;
    return path.cost()
        + (isRowTable() ? fetching : Math.min(fetching, scanCost * MOST_FETCHING_SHARE));
  }

  private boolean isRowTable() {
    return scan.table().orientation() == Table.Orientation.ROW;
  }

  /// Bounds on the sort key let a scan skip all but the row groups that hold its rows.
  private double scanCost() {
    Table table = scan.table();
    double leaves = estimator.leaves(scan).size();
    double read = rows;
    if (!table.sortKey().isEmpty()) {
      var key = ImmutableBitSet.of(scan.idOf(table.sortKey().getFirst()));
      List<Expr> bounds =
          scan.conditions().stream()
              .filter(each -> each instanceof Expr.Compare(_, Expr.Input _, Expr.Constant _))
              .filter(each -> Expressions.columns(each).equals(key))
              .toList();
      double share = estimator.storedSelectivity(scan).of(bounds);
      read = Math.min(rows, rows * share + leaves * RowGroup.MAX_ROWS);
    }

    return Math.max(read, leaves * FEWEST_ASSUMED_ROWS) * (isRowTable() ? ROW_TABLE_SCAN_COST : 1);
  }
}
