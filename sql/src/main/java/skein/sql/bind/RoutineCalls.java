package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.plan.Generators;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.JavaFunctions;
import skein.engine.function.Overload;
import skein.engine.function.Volatility;
import skein.sql.algebra.Rex;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;

/// Binds calls of users' functions.
record RoutineCalls(Context context, ExpressionBinder caller) {

  /// A function, and a value of the right kind for each of its parameters.
  record Call(Routine routine, List<RexNode> arguments) {}

  /// Whether binding an expression may give a subquery, as the body of a function can.
  static boolean mayGiveSubquery(Expression expression, Relations relations) {
    return SubqueryBinder.occursIn(expression)
        || StoredSql.nodes(expression)
            .anyMatch(
                node -> node instanceof FunctionCall call && relations.hasRoutines(call.name()));
  }

  /// Null if the call means none of the users' functions.
  @Nullable Call resolve(FunctionCall call, List<Operand> operands) {
    Relations relations = caller.scope().relations();
    if (!relations.hasRoutines(call.name())) {
      return null;
    }

    RoutineChoice choice = RoutineChoice.of(call, operands, relations);
    if (choice == null) {
      return null;
    }
    Routine routine = choice.routine();
    relations.noteCall(call, routine);
    var arguments = new ArrayList<RexNode>();
    for (Routine.Parameter parameter : routine.parameters()) {
      int given = choice.positions().indexOf(arguments.size());
      TypeKind kind = parameter.type().kind();
      if (given >= 0) {
        Operand typed = context.coercions.assume(operands.get(given), kind);
        arguments.add(context.coercions.implicitly(typed, Coercions.typeAs(typed, kind)));
      } else {
        arguments.add(
            context.inlining.within(
                routine,
                call.at(),
                () -> defaultOf(parameter, relations.within(routine.references()))));
      }
    }
    return new Call(routine, arguments);
  }

  RexNode defaultOf(Routine.Parameter parameter, Relations names) {
    Expression written = StoredText.expression(requireNonNull(parameter.defaultSql()));
    Operand value = context.alone("DEFAULT", Surroundings.of(names)).whole(written);
    return RoutineBody.converted(value, parameter.type(), "DEFAULT", context.coercions);
  }

  /// The value of a call in an expression, or null if it means none of the users' functions.
  @Nullable RexNode value(FunctionCall written, List<Operand> operands) {
    Call call = resolve(written, operands);
    if (call == null) {
      return null;
    }
    Routine routine = call.routine();
    if (routine.returnsRows()) {
      throw SqlError.unsupported("a function that returns rows in " + caller.scope().clause())
          .at(written.at())
          .hint("Call %s in FROM.", written.name());
    }
    if (routine.body() instanceof Routine.Java) {
      Overload method = JavaFunctions.overload(routine);
      RexNode value = Rex.call(method, call.arguments(), SqlType.of(method.result()));
      if (method.volatility() == Volatility.VOLATILE) {
        context.markVolatile(value);
      }
      return value;
    }
    // Two copies of a subquery never look alike, so a key of GROUP BY is known by its call.
    for (RexNode key : caller.scope().groupKeys()) {
      if (call.equals(context.inlining.callBehind(key))) {
        return key;
      }
    }
    RexNode value = new RoutineBody(context, call, caller, written.at()).value();
    if (RexUtil.SubQueryFinder.find(value) != null) {
      checkSubqueries(value, written);
      context.inlining.note(value, call);
    }
    return value;
  }

  /// Null unless the call means a function of the users' that returns a set.
  @Nullable SetCall set(FunctionCall written) {
    Call call = resolve(written, NamedArguments.bindValues(written, caller));
    if (call == null || !call.routine().returnsSet()) {
      return null;
    }
    if (call.routine().resultValues().size() != 1) {
      throw SqlError.unsupported("here, a function that returns several columns")
          .at(written.at())
          .hint("Call %s alone in FROM, without ORDINALITY.", written.name());
    }
    RexNode array =
        caller.scope().finish(new RoutineBody(context, call, caller, written.at()).array());
    checkSubqueries(array, written);
    String name = call.routine().resultValues().getFirst().name();
    return new SetCall(
        new Generators.Listed(List.of(Rex.type(array).element())),
        List.of(array),
        Collections.singletonList(Strings.emptyToNull(name)));
  }

  private void checkSubqueries(RexNode value, FunctionCall call) {
    Position at = call.at();
    if (PinnedCalls.idIn(call.name()) != null) {
      throw SqlError.unsupported("a function that holds a query in a default or a constraint");
    }
    // A subquery runs once for all rows that give it the same values.
    if (caller.scope().hasRows() && context.holdsVolatileSubquery(value)) {
      throw SqlError.unsupported("calling, for each row, a function whose query is volatile")
          .at(at);
    }
  }
}
