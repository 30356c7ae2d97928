package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Name;

/// Binds calls of aggregate functions.
final class Aggregates {
  private Aggregates() {}

  static boolean isAggregate(String name) {
    return AggregateFunction.named(name) != null;
  }

  /// @param arguments a binder over the ungrouped row
  static Aggregation bind(FunctionCall call, ExpressionBinder arguments, Coercions coercions) {
    refuseIfOuter(call, arguments.scope());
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
      refuseIfOuter(call, scope);
      throw SqlError.of(
              SqlState.GROUPING_ERROR, "aggregate functions are not allowed in %s", scope.clause())
          .at(call.at());
    }
    return result;
  }

  /// An aggregate of nothing but an enclosing query's columns belongs to that query.
  private static void refuseIfOuter(FunctionCall call, Scope scope) {
    var columns = new ArrayList<Name>();
    addColumns(call, columns);
    if (!columns.isEmpty() && columns.stream().noneMatch(scope::owns)) {
      scope.checkExists(columns.getFirst());
      throw SqlError.unsupported("an aggregate of an enclosing query's columns").at(call.at());
    }
  }

  private static void addColumns(Expression expression, List<Name> columns) {
    if (expression instanceof ColumnName(Name name)) {
      columns.add(name);
    }
    expression.operands().forEach(operand -> addColumns(operand, columns));
  }
}
