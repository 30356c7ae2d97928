package skein.sql.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexUtil;
import skein.core.error.SqlError;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;

/// The set-returning functions in the expressions of a SELECT, and the columns that hold their
/// values. As in PostgreSQL, calls run side by side, after those in their arguments.
final class SetColumns {
  private static final String ARGUMENT = "the argument of a set-returning function";

  /// Makes the binder of a clause over some rows.
  interface Binders {
    ExpressionBinder over(String clause, RelNode rows);
  }

  private final Context context;
  private final Relations relations;
  private final Binders binders;
  private final IdentityHashMap<FunctionCall, Integer> columns = new IdentityHashMap<>();
  private final Map<SetCall, Integer> repeatable = new HashMap<>();

  SetColumns(Context context, Relations relations, Binders binders) {
    this.relations = relations;
    this.context = context;
    this.binders = binders;
  }

  static boolean occurIn(Expression expression, Relations relations) {
    return isSetCall(expression, relations)
        || expression.operands().stream().anyMatch(operand -> occurIn(operand, relations));
  }

  private static boolean isSetCall(Expression expression, Relations relations) {
    return expression instanceof FunctionCall call
        && call.over() == null
        && SetCall.mayReturnSet(call, relations);
  }

  boolean occurIn(Expression expression) {
    return occurIn(expression, relations);
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  /// A binder to which the calls that have been expanded are columns.
  ExpressionBinder binder(String clause, RelNode rows) {
    ExpressionBinder binder = binders.over(clause, rows);
    columns.forEach(binder.scope()::provide);
    return binder;
  }

  /// The input, with a row for each value of the calls in `expressions`.
  RelNode expand(List<Expression> expressions, RelNode input) {
    RelNode rows = input;
    while (expressions.stream().anyMatch(this::occurIn)) {
      ExpressionBinder binder = binder(ARGUMENT, rows);
      List<FunctionCall> calls = innermost(expressions, binder.scope());
      if (calls.isEmpty()) {
        break;
      }
      rows = expandTogether(calls, binder);
    }
    return rows;
  }

  private RelNode expandTogether(List<FunctionCall> calls, ExpressionBinder binder) {
    List<SetCall> bound = calls.stream().map(call -> bind(call, binder)).toList();
    var distinct = new ArrayList<SetCall>();
    for (int index = 0; index < calls.size(); index++) {
      SetCall call = bound.get(index);
      Integer column = repeatable.get(call);
      if (column == null) {
        column = binder.stage().width() + distinct.size();
        distinct.add(call);
      }
      if (call.arguments().stream().allMatch(RexUtil::isDeterministic)) {
        repeatable.put(call, column);
      }
      columns.put(calls.get(index), column);
    }
    return SetCall.expand(distinct, false, binder.stage());
  }

  private SetCall bind(FunctionCall call, ExpressionBinder binder) {
    SetCall bound = SetCall.bind(call, context, binder);
    if (bound.names().size() > 1) {
      throw SqlError.unsupported("a function that returns several columns as a value")
          .at(call.at())
          .hint("Call it in FROM.");
    }
    return bound;
  }

  /// Lets the expressions after GROUP BY use the calls that were expanded for its keys, and calls
  /// that equal those.
  void provideTo(Groups groups, List<Expression> expressions, RelNode ungrouped) {
    for (int known = 0; known < columns.size(); ) {
      known = columns.size();
      ExpressionBinder binder = binder(ARGUMENT, ungrouped);
      for (FunctionCall call : innermost(expressions, binder.scope())) {
        Integer column = needsGroups(call) ? null : repeatable.get(bind(call, binder));
        if (column != null) {
          columns.put(call, column);
        }
      }
    }
    columns.forEach(
        (call, column) ->
            groups.provide(
                call, groups.ungrouped(new Namespace.Slot(call.name().last(), column), call.at())));
  }

  private static boolean needsGroups(Expression expression) {
    return (expression instanceof FunctionCall call
            && (call.over() != null || GroupBinder.needsGroups(CallBinder.name(call))))
        || expression.operands().stream().anyMatch(SetColumns::needsGroups);
  }

  /// The calls that have no column yet, and no such call in their arguments.
  private static List<FunctionCall> innermost(List<Expression> expressions, Scope scope) {
    var calls = new ArrayList<FunctionCall>();
    for (Expression expression : expressions) {
      if (!(expression instanceof FunctionCall call && scope.computed(call) != null)) {
        List<FunctionCall> within = innermost(expression.operands(), scope);
        calls.addAll(
            within.isEmpty() && isSetCall(expression, scope.relations())
                ? List.of((FunctionCall) expression)
                : within);
      }
    }
    return calls;
  }
}
