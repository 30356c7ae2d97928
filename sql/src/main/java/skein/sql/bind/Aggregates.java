package skein.sql.bind;

import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.AggregateFunction;
import skein.sql.syntax.Expression.FunctionCall;

/// Recognizes calls of aggregate functions, and finds their results.
final class Aggregates {
  private Aggregates() {}

  static boolean isAggregate(String name) {
    return AggregateFunction.named(name) != null;
  }

  static boolean listsRows(String name) {
    AggregateFunction function = AggregateFunction.named(name);
    return function != null && function.listsRows();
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
