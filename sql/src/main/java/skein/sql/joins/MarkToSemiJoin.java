package skein.sql.joins;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.JoinKind;
import skein.core.type.SqlType;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.logical.Node;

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
    var operands = new ArrayList<>(graph.operands());
    var conditions = new ArrayList<>(graph.conditions());
    for (int index = 0; index < operands.size(); index++) {
      Operand operand = operands.get(index);
      Node.Mark mark = operand.mark();
      if (mark == null
          || needed.get(mark.id())
          || operands.stream().anyMatch(other -> other.reads().get(mark.id()))) {
        continue;
      }
      List<Expr> uses =
          conditions.stream().filter(each -> Expressions.columns(each).get(mark.id())).toList();
      Operand replacement = uses.size() == 1 ? replacement(operand, mark, uses.getFirst()) : null;
      if (replacement != null) {
        operands.set(index, replacement);
        conditions.remove(uses.getFirst());
      }
    }
    return new JoinGraph(operands, conditions);
  }

  private static @Nullable Operand replacement(Operand operand, Node.Mark mark, Expr use) {
    Expr test = mark.test();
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
