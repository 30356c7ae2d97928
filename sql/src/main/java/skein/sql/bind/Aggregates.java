package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression.FunctionCall;

/// Binds calls of aggregate functions.
final class Aggregates {
  private Aggregates() {}

  static boolean isAggregate(String name) {
    return AggregateFunction.named(name) != null;
  }

  /// @param arguments a binder over the ungrouped row
  static Aggregation bind(FunctionCall call, ExpressionBinder arguments, Coercions coercions) {
    String name = CallBinder.name(call);
    AggregateFunction function = requireNonNull(AggregateFunction.named(name));
    RexNode filter = call.filter() == null ? null : arguments.condition(call.filter(), "FILTER");
    if (call.isStar() && function == AggregateFunction.COUNT) {
      return new Aggregation(function, null, false, filter);
    }
    List<Operand> operands = arguments.bindAll(call.arguments());
    if (operands.size() == 1) {
      RexNode argument = coercions.settle(operands.getFirst());
      if (function.resultType(Rex.type(argument)) != null) {
        return new Aggregation(function, argument, call.isDistinct(), filter);
      }
    }
    throw CallBinder.unresolved(name, operands, false, call.at());
  }

  /// Whether the result is the same in whatever order the rows come.
  static boolean isRepeatable(Aggregation aggregation) {
    return switch (aggregation.function()) {
      case ANY_VALUE -> false;
      case SUM, AVG -> !aggregation.type().kind().isFloat();
      default -> true;
    };
  }

  /// The result of a call that its query has computed already.
  static RexNode result(FunctionCall call, Scope scope) {
    RexNode result = scope.computed(call);
    if (result == null) {
      throw misplaced(call, scope);
    }
    return result;
  }

  static SqlError misplaced(FunctionCall call, Scope scope) {
    return SqlError.of(
            SqlState.GROUPING_ERROR, "aggregate functions are not allowed in %s", scope.clause())
        .at(call.at());
  }
}
