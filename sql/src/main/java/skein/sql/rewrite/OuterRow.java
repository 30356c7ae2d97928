package skein.sql.rewrite;

import java.util.Collections;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/// The row of an enclosing query, which its subqueries know by any of `variables`.
record OuterRow(Set<CorrelationId> variables) {
  boolean isUsedBy(RelNode relation) {
    return !variables.isEmpty()
        && !Collections.disjoint(variables, RelOptUtil.getVariablesUsed(relation));
  }

  boolean isUsedBy(RexNode expression) {
    return switch (expression) {
      case RexFieldAccess access -> isColumn(access);
      case RexCall call -> call.operands.stream().anyMatch(this::isUsedBy);
      default -> false;
    };
  }

  /// Replaces each reference to a column of the row, also within subqueries.
  RexNode replace(RexNode expression, IntFunction<RexNode> replacement) {
    return expression.accept(new Replacer(this, replacement));
  }

  RelNode replace(RelNode relation, IntFunction<RexNode> replacement) {
    return Relations.mapInputs(relation, input -> replace(input, replacement))
        .accept(new Replacer(this, replacement));
  }

  private boolean isColumn(RexFieldAccess access) {
    return access.getReferenceExpr() instanceof RexCorrelVariable variable
        && variables.contains(variable.id);
  }

  private static final class Replacer extends RexShuttle {
    private final OuterRow row;
    private final IntFunction<RexNode> replacement;

    Replacer(OuterRow row, IntFunction<RexNode> replacement) {
      this.row = row;
      this.replacement = replacement;
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      return row.isColumn(access) ? replacement.apply(access.getField().getIndex()) : access;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
      var withOperands = (RexSubQuery) super.visitSubQuery(subquery);
      return withOperands.clone(row.replace(subquery.rel, replacement));
    }
  }
}
