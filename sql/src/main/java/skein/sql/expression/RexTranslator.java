package skein.sql.expression;

import static java.util.Objects.requireNonNull;
import static skein.sql.expression.Conditions.not;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.EngineOperator;
import skein.sql.algebra.Rex;
import skein.sql.varying.Varying;

/// Turns Calcite's expressions into the engine's, simplifying them on the way.
///
/// @param inputs what each column of the expression's input stands for
/// @param notNull the columns that hold no NULL
public record RexTranslator(Simplifier simplifier, List<Expr> inputs, ImmutableBitSet notNull) {
  public Expr translate(RexNode expression) {
    if (expression instanceof RexInputRef input) {
      return inputs.get(input.getIndex());
    }
    Varying<Datum> value = Rex.valueOf(expression);
    if (value != null) {
      return simplifier.constant(value, Rex.type(expression));
    }
    if (expression instanceof RexLiteral) {
      return new Expr.Constant(null, Rex.type(expression));
    }
    if (expression.isA(SqlKind.SEARCH)) {
      return translate(RexUtil.expandSearch(Rex.BUILDER, null, expression));
    }
    if (expression instanceof RexCall call) {
      return apply(call, reachable(call));
    }
    throw SqlError.unsupported("this form of correlated subquery");
  }

  public List<Expr> translate(List<RexNode> expressions) {
    var translated = new ArrayList<Expr>(expressions.size());
    for (RexNode expression : expressions) {
      translated.add(translate(expression));
    }
    return translated;
  }

  /// The operands, without those that a constant condition cuts off. They would often be folded
  /// only to fail, as does the error of a constraint that is met.
  private List<Expr> reachable(RexCall call) {
    var operands = new ArrayList<Expr>(call.operands.size());
    for (RexNode written : call.operands) {
      boolean isResult = call.isA(SqlKind.CASE) && operands.size() % 2 == 1;
      boolean isChosen = isResult && operands.getLast().equals(Expressions.TRUE);
      if (isResult && !isChosen && operands.getLast() instanceof Expr.Constant) {
        operands.removeLast();
        continue;
      }
      operands.add(translate(written));
      if (isChosen
          || (call.isA(SqlKind.AND) && operands.getLast().equals(Expressions.FALSE))
          || (call.isA(SqlKind.OR) && operands.getLast().equals(Expressions.TRUE))) {
        break;
      }
    }
    return operands;
  }

  private Expr apply(RexCall call, List<Expr> operands) {
    SqlType type = Rex.type(call);
    if (call.op instanceof EngineOperator function) {
      return simplifier.call(function.overload(), operands, type);
    }
    Expr first = operands.getFirst();
    if (call.op.equals(Rex.IN_LIST)) {
      return simplifier.inList(first, operands.subList(1, operands.size()));
    }
    if (call.op.equals(Rex.NULLABLE)) {
      return first;
    }
    return switch (call.getKind()) {
      case AND -> Conditions.and(operands);
      case OR -> Conditions.or(operands);
      case NOT -> not(first);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          simplifier.compare(Rex.comparison(call.getKind()), first, operands.get(1));
      case IS_NOT_DISTINCT_FROM -> notDistinct(first, operands.get(1));
      case IS_DISTINCT_FROM -> not(notDistinct(first, operands.get(1)));
      case IS_NULL -> Simplifier.isNull(first, notNull);
      case IS_NOT_NULL -> not(Simplifier.isNull(first, notNull));
      case IS_TRUE -> isTrue(first);
      case IS_NOT_TRUE -> not(isTrue(first));
      case IS_FALSE -> isTrue(not(first));
      case IS_NOT_FALSE -> not(isTrue(not(first)));
      case CASE -> Simplifier.caseWhen(operands, type);
      case COALESCE -> Simplifier.coalesce(operands, type, notNull);
      case CAST -> widen(first, type);
      default -> throw new IllegalArgumentException("Calcite made a call of " + call.op);
    };
  }

  private Expr notDistinct(Expr left, Expr right) {
    boolean mayBeNull =
        !Expressions.isNeverNull(left, notNull) || !Expressions.isNeverNull(right, notNull);
    return simplifier.compare(mayBeNull ? Comparison.NOT_DISTINCT : Comparison.EQUAL, left, right);
  }

  private Expr isTrue(Expr condition) {
    return Simplifier.coalesce(List.of(condition, Expressions.FALSE), SqlType.BOOLEAN, notNull);
  }

  /// Calcite's own casts only change nullability, or the type of an integer that it wrote.
  private Expr widen(Expr value, SqlType type) {
    if (value.type().equals(type)) {
      return value;
    }
    var cast = requireNonNull(FunctionCatalog.cast(value.type(), type, CastContext.EXPLICIT));
    return simplifier.call(cast.function(), List.of(value), type);
  }
}
