package skein.sql.rewrite;

import static skein.sql.rewrite.Relations.width;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Series;
import skein.sql.algebra.Types;

/// Calls the set-returning functions of a subquery for all distinct outer values at once. What is
/// left of their correlation is an equality, which can be lifted.
///
/// ```
/// Series 1, outer.n      =>     Filter n IS NOT DISTINCT FROM outer.n
///                                 Series 1, n
///                                   Distinct n of the outer query
/// ```
///
/// @param left gives the same rows whenever it is computed
record SeriesOverDomain(RelNode left, OuterRow outer) {
  static boolean occursIn(RelNode relation) {
    return relation instanceof Series
        || relation.getInputs().stream().anyMatch(SeriesOverDomain::occursIn);
  }

  RelNode rewrite(RelNode relation) {
    RelNode rewritten =
        relation instanceof Series && outer.isUsedBy(relation) ? overDomain(relation) : null;
    return rewritten != null ? rewritten : Relations.mapInputs(relation, this::rewrite);
  }

  /// Null if the series reads a table, or must be computed for each outer row.
  private @Nullable RelNode overDomain(RelNode series) {
    CorrelationId variable = left.getCluster().createCorrel();
    List<SqlType> row = Types.columns(left);
    RelNode ofLeft = outer.replace(series, column -> Rex.outer(variable, row, column));
    List<Integer> used = RelOptUtil.correlationColumns(variable, ofLeft).asList();
    RelNode domain =
        Algebra.distinct(Relations.select(left, used.stream().mapToInt(Integer::intValue)));
    RelNode ofDomain =
        outer.replace(
            series, column -> Rex.outer(variable, Types.columns(domain), used.indexOf(column)));
    RelNode all = new InlineLateral(domain, new OuterRow(Set.of(variable))).inline(ofDomain, true);
    if (all == null || !Decorrelation.isRepeatable(series)) {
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
