package skein.sql.joins;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.JoinKind;
import skein.core.type.SqlType;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph.Operand;

/// Turns a mark join into a semi or anti join where a filter on the mark is its only use. Those can
/// build on either side and filter their scans.
///
/// ```
/// Filter NOT mark          =>   Anti join
///   Mark join
/// ```
final class MarkToSemiJoin {
  private MarkToSemiJoin() {}

  /// @param needed the columns that are read of the graph's result
  static JoinGraph apply(JoinGraph graph, ImmutableBitSet needed) {
    return graph.absorbConditions(
        needed,
        operand -> operand.mark() == null ? null : ImmutableBitSet.of(operand.mark().id()),
        MarkToSemiJoin::replacement);
  }

  private static @Nullable Operand replacement(Operand operand, Expr use) {
    Expr test = requireNonNull(operand.mark()).test();
    if (use instanceof Expr.Input) {
      return joined(operand, JoinKind.LEFT_SEMI, Exprs.conjuncts(test));
    }
    if (!(use instanceof Expr.Not(Expr.Input _))) {
      return null;
    }
    if (test == null) {
      return joined(operand, JoinKind.LEFT_ANTI, List.of());
    }
    // NOT IN also drops a row for a comparison that is NULL. A hash join finds those by itself
    // only as a mark join.
    var notFalse = new Expr.Coalesce(List.of(test, Expressions.TRUE), SqlType.BOOLEAN);
    return operand.on().isEmpty() ? null : joined(operand, JoinKind.LEFT_ANTI, List.of(notFalse));
  }

  private static Operand joined(Operand operand, JoinKind kind, List<Expr> more) {
    return new Operand(operand.node(), kind, JoinGraph.both(operand.on(), more), null);
  }
}
