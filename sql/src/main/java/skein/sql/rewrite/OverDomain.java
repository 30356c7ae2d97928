package skein.sql.rewrite;

import static java.util.Objects.requireNonNull;
import static skein.sql.rewrite.Relations.width;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Series;
import skein.sql.algebra.Types;

/// Computes a correlated relation for all distinct outer values at once. What is left of its
/// correlation is an equality, which can be lifted.
///
/// ```
/// Series 1, outer.n      =>     Filter n IS NOT DISTINCT FROM outer.n
///                                 Series 1, n
///                                   Distinct n of the outer query
/// ```
///
/// @param left gives the same rows whenever it is computed
record OverDomain(RelNode left, OuterRow outer) {
  /// Joins a correlated relation to the distinct outer values, or gives null if it cannot.
  private interface Joiner {
    @Nullable RelNode join(RelNode domain, RelNode correlated, OuterRow domainRow);
  }

  static boolean hasSeries(RelNode relation) {
    return relation instanceof Series
        || relation.getInputs().stream().anyMatch(OverDomain::hasSeries);
  }

  /// Rewrites the calls of set-returning functions that read no table.
  RelNode ofSeries(RelNode relation) {
    RelNode rewritten =
        relation instanceof Series
                && outer.isUsedBy(relation)
                && Decorrelation.isRepeatable(relation)
            ? rewrite(
                relation,
                (domain, series, row) -> new InlineLateral(domain, row).inline(series, true))
            : null;
    return rewritten != null ? rewritten : Relations.mapInputs(relation, this::ofSeries);
  }

  /// Rewrites a whole subquery that suits the decorrelator.
  RelNode ofSubquery(RelNode subquery) {
    return requireNonNull(
        rewrite(
            subquery,
            (domain, correlated, row) ->
                Decorrelation.join(JoinRelType.INNER, domain, correlated, row, Rex.TRUE)));
  }

  private @Nullable RelNode rewrite(RelNode relation, Joiner joiner) {
    CorrelationId variable = left.getCluster().createCorrel();
    List<SqlType> row = Types.columns(left);
    RelNode ofLeft = outer.replace(relation, column -> Rex.outer(variable, row, column));
    List<Integer> used = RelOptUtil.correlationColumns(variable, ofLeft).asList();
    RelNode domain =
        Algebra.distinct(Relations.select(left, used.stream().mapToInt(Integer::intValue)));
    RelNode ofDomain =
        outer.replace(
            relation, column -> Rex.outer(variable, Types.columns(domain), used.indexOf(column)));
    RelNode all = joiner.join(domain, ofDomain, new OuterRow(Set.of(variable)));
    if (all == null) {
      return null;
    }
    CorrelationId outerRow = outer.variables().iterator().next();
    var sameValues = new ArrayList<RexNode>();
    for (int column : used) {
      sameValues.add(
          Rex.compare(
              Expr.Comparison.NOT_DISTINCT,
              Rex.input(all, sameValues.size()),
              Rex.outer(outerRow, row, column)));
    }
    return Relations.select(
        LogicalFilter.create(all, Rex.and(sameValues)), IntStream.range(used.size(), width(all)));
  }
}
