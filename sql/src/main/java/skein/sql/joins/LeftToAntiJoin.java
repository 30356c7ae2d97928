package skein.sql.joins;

import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.JoinKind;
import skein.sql.joins.JoinGraph.Operand;

/// Turns a left join into an anti join where only its unmatched rows are kept.
///
/// ```
/// Filter b.k IS NULL           =>   Anti join a.k = b.k
///   Left join a.k = b.k
/// ```
final class LeftToAntiJoin {
  private LeftToAntiJoin() {}

  /// @param needed the columns that are read of the graph's result
  static JoinGraph apply(JoinGraph graph, ImmutableBitSet needed) {
    return graph.absorbConditions(
        needed,
        operand -> operand.kind() == JoinKind.LEFT ? operand.node().columns() : null,
        (operand, use) ->
            use instanceof Expr.IsNull(Expr.Input column) && isKey(column, operand)
                ? new Operand(operand.node(), JoinKind.LEFT_ANTI, operand.on(), null)
                : null);
  }

  /// A key is not NULL in any match.
  private static boolean isKey(Expr.Input column, Operand operand) {
    return operand.on().stream()
        .anyMatch(
            condition ->
                condition instanceof Expr.Compare compare
                    && compare.comparison() == Comparison.EQUAL
                    && compare.operands().contains(column));
  }
}
