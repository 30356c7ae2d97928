package skein.sql.bind;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Generators;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.ArrayFunctions;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.EngineOperator;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.varying.Varying;

/// A bound call of a set-returning function.
///
/// @param names for each column its name, or null if it goes by the function's
record SetCall(
    Generators.Generator generator, List<RexNode> arguments, List<@Nullable String> names) {
  static final String SERIES = "generate_series";
  static final String UNNEST = "unnest";

  private static final List<@Nullable String> ONE_UNNAMED =
      Collections.<@Nullable String>singletonList(null);

  static boolean returnsSet(String function) {
    List<Overload> overloads = FunctionCatalog.overloads(function);
    return function.equals(SERIES)
        || (!overloads.isEmpty() && !overloads.getFirst().setColumns().isEmpty());
  }

  /// Whether a call is of such a function, or may be of one of the users'.
  static boolean mayReturnSet(FunctionCall call, Relations relations) {
    return returnsSet(CallBinder.name(call))
        || (relations.hasRoutines(call.name())
            && relations.routines(call.name()).stream()
                .flatMap(List::stream)
                .anyMatch(Routine::returnsSet));
  }

  /// Any other function is taken to return one row.
  static SetCall bind(FunctionCall call, Context context, ExpressionBinder binder) {
    String name = CallBinder.name(call);
    if (!returnsSet(name)) {
      SetCall own =
          call.isPlain() && mayReturnSet(call, binder.scope().relations())
              ? new RoutineCalls(context, binder).set(call)
              : null;
      if (own != null) {
        return own;
      }
      RexNode value = context.coercions.settle(binder.whole(call));
      RexNode list =
          Rex.call(FunctionCatalog.overload(ArrayFunctions.ONE_ROW), List.of(value), SqlType.BYTEA);
      return new SetCall(
          new Generators.Listed(List.of(Rex.type(value))), List.of(list), ONE_UNNAMED);
    }
    if (!call.isPlain()) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is not an aggregate function", name)
          .at(call.at());
    }
    List<Operand> arguments =
        NamedArguments.bindValues(call, binder).stream().map(binder::finish).toList();
    return name.equals(SERIES)
        ? series(call, arguments, context.coercions)
        : listed((RexCall) binder.calls().builtIn(name, call, arguments));
  }

  private static SetCall listed(RexCall call) {
    Overload function = ((EngineOperator) call.op).overload();
    var names = new ArrayList<@Nullable String>();
    function.setColumns().forEach(column -> names.add(column.name()));
    return new SetCall(
        new Generators.Listed(function.setTypes(Lists.transform(call.operands, Rex::type))),
        // An array is already the list that is wanted.
        function.name().equals(UNNEST) ? call.operands : List.of(call),
        names);
  }

  /// The rows of `stage`, with the columns of the calls appended.
  static RelNode expand(List<SetCall> calls, boolean hasOrdinality, Stage stage) {
    return Algebra.series(
        stage.input(),
        new Generators(calls.stream().map(SetCall::generator).toList(), hasOrdinality),
        calls.stream().flatMap(call -> call.arguments().stream()).toList(),
        stage.variables());
  }

  private static SetCall series(FunctionCall call, List<Operand> written, Coercions coercions) {
    TypeKind kind = seriesKind(call, written);
    var operands = new ArrayList<>(written);
    if (operands.size() == 2) {
      operands.add(Numbers.literal(Varying.fixed(BigDecimal.ONE), true, call.at()));
    }
    var arguments = new ArrayList<RexNode>();
    if (TypeCategory.of(kind) == TypeCategory.NUMBER) {
      arguments.addAll(coercions.unify(operands, kind));
    } else {
      operands
          .subList(0, 2)
          .forEach(bound -> arguments.add(coercions.implicitly(bound, SqlType.of(kind))));
      arguments.add(coercions.implicitly(operands.getLast(), SqlType.INTERVAL));
    }
    return new SetCall(
        new Generators.Range(Rex.type(arguments.getFirst())), arguments, ONE_UNNAMED);
  }

  private static TypeKind seriesKind(FunctionCall call, List<Operand> arguments) {
    if (arguments.size() == 2 || arguments.size() == 3) {
      for (TypeKind number : List.of(TypeKind.INTEGER, TypeKind.BIGINT, TypeKind.NUMERIC)) {
        if (allConvert(arguments, number)) {
          return number;
        }
      }
      List<Operand> bounds = arguments.subList(0, 2);
      if (arguments.size() == 3
          && allConvert(bounds, TypeKind.TIMESTAMPTZ)
          && allConvert(arguments.subList(2, 3), TypeKind.INTERVAL)) {
        // Dates become the preferred type, which has a zone.
        boolean isLocal =
            allConvert(bounds, TypeKind.TIMESTAMP)
                && bounds.stream().anyMatch(bound -> bound.kind() == TypeKind.TIMESTAMP);
        return isLocal ? TypeKind.TIMESTAMP : TypeKind.TIMESTAMPTZ;
      }
    }
    throw CallBinder.unresolved(SERIES, arguments, false, call.at());
  }

  private static boolean allConvert(List<Operand> operands, TypeKind target) {
    return operands.stream()
        .allMatch(
            operand -> {
              TypeKind kind = operand.kind();
              return kind == null || TypeCategory.convertsImplicitly(kind, target);
            });
  }
}
