package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.engine.function.Overload;
import skein.engine.function.SequenceFunctions;
import skein.engine.function.Volatility;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.Operation;
import skein.sql.syntax.Expression.SessionValue;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;
import skein.sql.syntax.TypeName;
import skein.sql.varying.Varying;

/// Binds calls of functions and operators.
final class CallBinder {

  /// As in PostgreSQL.
  private static final int MAX_ARGUMENTS = 100;

  private final Context context;
  private final Coercions coercions;
  private final ExpressionBinder expressions;

  CallBinder(Context context, ExpressionBinder expressions) {
    this.context = context;
    this.coercions = context.coercions;
    this.expressions = expressions;
  }

  /// The name of the built-in function that a call means. With any other schema it matches none.
  static String name(FunctionCall call) {
    Name name = call.name();
    return !name.isQualified() || name.parts().getFirst().equals("pg_catalog")
        ? name.last()
        : name.toString();
  }

  /// Adds the outermost calls within `expression` whose names are `wanted`, and which have no OVER,
  /// to `found`.
  static void find(Expression expression, Predicate<String> wanted, List<FunctionCall> found) {
    if (expression instanceof FunctionCall call && call.over() == null && wanted.test(name(call))) {
      found.add(call);
    } else {
      expression.operands().forEach(operand -> find(operand, wanted, found));
    }
  }

  RexNode operation(Operation operation) {
    return operation(
        operation.operator(), expressions.bindAll(operation.operands()), operation.at());
  }

  RexNode operation(String operator, List<Operand> operands, Position at) {
    Notation notation = operands.size() == 1 ? Notation.PREFIX : Notation.INFIX;
    List<@Nullable TypeKind> kinds = kinds(operands);
    if (TypeCategory.mixesRealWithExact(kinds.getFirst(), kinds.getLast())) {
      Collections.replaceAll(kinds, TypeKind.REAL, TypeKind.DOUBLE);
    }
    List<Overload> best = Overloads.best(operator, notation, kinds);
    if (best.size() == 1) {
      return call(best.getFirst(), operands, at);
    }
    String left = notation == Notation.INFIX ? operands.getFirst().typeName() + " " : "";
    throw SqlError.of(
            best.isEmpty() ? SqlState.UNDEFINED_FUNCTION : SqlState.AMBIGUOUS_FUNCTION,
            "operator %s: %s%s %s",
            best.isEmpty() ? "does not exist" : "is not unique",
            left,
            operator,
            operands.getLast().typeName())
        .at(at)
        .hint("You might need to add explicit type casts.");
  }

  RexNode function(FunctionCall call) {
    String name = name(call);
    Position at = call.at();
    if (call.over() != null) {
      return WindowBinder.result(call, expressions.scope());
    }
    if (WindowBinder.isWindowFunction(name) && !call.isWithinGroup()) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE, "window function %s requires an OVER clause", name)
          .at(at);
    }
    if (GroupBinder.needsGroups(name)) {
      return context.outerAggregates.result(call, expressions.scope());
    }
    if (!call.isPlain()) {
      OtherFunctions.refuse(name, at);
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is not an aggregate function", name).at(at);
    }
    List<Expression> arguments = call.arguments();
    if (arguments.size() > MAX_ARGUMENTS && !name.equals("coalesce")) {
      throw SqlError.of(
              SqlState.TOO_MANY_ARGUMENTS,
              "cannot pass more than %d arguments to a function",
              MAX_ARGUMENTS)
          .at(at);
    }
    return switch (name) {
      case "coalesce" -> Rex.coalesce(coercions.unify(expressions.bindAll(some(call)), "COALESCE"));
      case "greatest" -> extreme(call, Comparison.LESS, "GREATEST");
      case "least" -> extreme(call, Comparison.GREATER, "LEAST");
      case "nullif" -> nullIf(call);
      case GapfillBinder.GAPFILL -> function(GapfillBinder.bucketOf(call));
      case GapfillBinder.CARRY, GapfillBinder.INTERPOLATE ->
          GapfillBinder.result(call, expressions.scope());
      case "merge_action" -> mergeAction(call);
      case "pg_get_serial_sequence" -> new SequenceCalls(context, expressions).serialSequence(call);
      case String _ when SequenceFunctions.OF_A_SEQUENCE.contains(name) ->
          declared(name, new SequenceCalls(context, expressions).arguments(name, call), at);
      case String _ when SessionCalls.NAMES.contains(name) ->
          new SessionCalls(context, expressions).bind(name, call);
      case String _ when SetCall.returnsSet(name) -> series(call);
      default -> ordinary(name, call);
    };
  }

  /// A user's function, or else one that the engine declares.
  private RexNode ordinary(String name, FunctionCall call) {
    RexNode expanded = expressions.scope().computed(call);
    if (expanded != null) {
      return expanded;
    }
    List<Operand> operands =
        NamedArguments.areAmong(call.arguments())
            ? NamedArguments.bindValues(call, expressions)
            : JsonRows.arguments(call, coercions, expressions);
    RexNode own = new RoutineCalls(context, expressions).value(call, operands);
    return own != null ? own : builtIn(name, call, operands);
  }

  /// @param operands the values of the call's arguments, as they were written
  RexNode builtIn(String name, FunctionCall call, List<Operand> operands) {
    if (!NamedArguments.areAmong(call.arguments())) {
      return declared(name, operands, call.at());
    }
    NamedArguments.Resolved resolved = NamedArguments.resolve(call, operands);
    return call(resolved.overload(), resolved.operands(), call.at());
  }

  RexNode sessionValue(SessionValue value) {
    String name = value.name();
    RexNode result =
        switch (name) {
          case "current_date", "localtime", "localtimestamp" ->
              declared(name, List.of(), value.at());
          case "current_timestamp" -> declared("now", List.of(), value.at());
          case "current_schema" ->
              SessionCalls.text(expressions.scope().relations().currentSchema());
          case "current_catalog" -> SessionCalls.text(Catalog.DATABASE);
          case "current_user", "current_role", "session_user", "user" ->
              SessionCalls.text(context.environment.settings().user());
          default -> throw SqlError.unsupported(name.toUpperCase(Locale.ROOT)).at(value.at());
        };
    if (value.modifiers().isEmpty()) {
      return result;
    }
    var type =
        new TypeName(Rex.type(result).kind().sqlName(), value.modifiers(), List.of(), value.at());
    return Rex.cast(result, TypeNames.resolve(type));
  }

  RexNode declared(String name, List<Operand> arguments, Position at) {
    List<Overload> best = Overloads.best(name, Notation.FUNCTION, kinds(arguments));
    if (best.size() == 1) {
      return call(best.getFirst(), arguments, at);
    }
    if (best.isEmpty() && arguments.size() == 1) {
      TypeKind type = TypeNames.kind(name);
      if (type != null) {
        return expressions.cast(arguments.getFirst(), SqlType.of(type));
      }
      if (name.equals("pg_typeof")) {
        return Rex.constant(Datum.of(arguments.getFirst().typeName()), SqlType.TEXT);
      }
    }
    OtherFunctions.refuse(name, at);
    throw unresolved(name, arguments, best.size() > 1, at);
  }

  static SqlError unresolved(
      String name, List<Operand> arguments, boolean isAmbiguous, Position at) {
    var error =
        SqlError.of(
                isAmbiguous ? SqlState.AMBIGUOUS_FUNCTION : SqlState.UNDEFINED_FUNCTION,
                "function %s(%s) %s",
                name,
                arguments.stream().map(Operand::typeName).collect(Collectors.joining(", ")),
                isAmbiguous ? "is not unique" : "does not exist")
            .at(at);
    List<String> known =
        Stream.of(
                FunctionCatalog.names().stream(),
                Stream.of(AggregateFunction.values())
                    .map(each -> each.name().toLowerCase(Locale.ROOT)),
                Stream.of(SetCall.SERIES, "coalesce", "greatest", "least", "nullif"))
            .flatMap(names -> names)
            .toList();
    return known.contains(name)
        ? error.hint("You might need to add explicit type casts.")
        : Spelling.suggest(error, name, known.stream());
  }

  static List<@Nullable TypeKind> kinds(List<Operand> operands) {
    var kinds = new ArrayList<@Nullable TypeKind>();
    operands.forEach(operand -> kinds.add(operand.kind()));
    return kinds;
  }

  private RexNode call(Overload overload, List<Operand> operands, Position at) {
    var values = new ArrayList<RexNode>();
    var constants = new ArrayList<@Nullable Varying<Datum>>();
    for (Operand operand : operands) {
      TypeKind wanted = overload.parameter(values.size());
      Operand typed = coercions.assume(operand, wanted == null ? TypeKind.TEXT : wanted);
      RexNode value =
          wanted == null
              ? coercions.settle(typed)
              : coercions.implicitly(typed, Coercions.typeAs(typed, wanted));
      values.add(value);
      // A parameter's value must not decide a type: the client was told the types without it.
      constants.add(operand instanceof Operand.Open ? null : Rex.valueOf(value));
    }
    Overload.Binding binding;
    try {
      List<SqlType> types = values.stream().map(Rex::type).toList();
      binding =
          Varying.from(constants, execution -> overload.bind(types, execution.getAll(constants)))
              .value();
    } catch (SqlError error) {
      throw error.at(at);
    }
    for (int index = 0; index < values.size(); index++) {
      values.set(index, Rex.cast(values.get(index), binding.argumentTypes().get(index)));
    }
    RexNode result = Rex.call(overload, values, binding.resultType());
    if (overload.volatility() == Volatility.VOLATILE) {
      context.markVolatile(result);
    }
    return result;
  }

  private RexNode mergeAction(FunctionCall call) {
    Name action = Name.of(MergeBinder.ACTION, call.at());
    if (!call.arguments().isEmpty() || !expressions.scope().sees(action)) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR,
              "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command")
          .at(call.at());
    }
    return expressions.scope().column(action);
  }

  private RexNode series(FunctionCall call) {
    RexNode values = expressions.scope().computed(call);
    if (values == null) {
      throw SqlError.unsupported("a set-returning function in " + expressions.scope().clause())
          .at(call.at());
    }
    return values;
  }

  private static List<Expression> some(FunctionCall call) {
    if (call.arguments().isEmpty()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "%s needs an argument", call.name()).at(call.at());
    }
    return call.arguments();
  }

  private RexNode nullIf(FunctionCall call) {
    if (call.arguments().size() != 2) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "nullif takes two arguments").at(call.at());
    }
    Operand first = expressions.repeatable(call.arguments().getFirst());
    Operand other = expressions.bind(call.arguments().getLast());
    Operand value =
        coercions.assume(first, Objects.requireNonNullElse(other.kind(), TypeKind.TEXT));
    List<RexNode> sides =
        context.comparisons.align(List.of(value, other), Comparison.EQUAL, call.at());
    // PostgreSQL converts the value only where it has no operator for the two types as they are.
    TypeKind own = requireNonNull(value.kind());
    TypeKind against = Objects.requireNonNullElse(other.kind(), own);
    boolean isExact = own.isInteger() || own == TypeKind.NUMERIC;
    RexNode result;
    if (isExact && against.isFloat()) {
      result = coercions.implicitly(value, SqlType.DOUBLE);
    } else if (isExact && against == TypeKind.NUMERIC) {
      result = coercions.implicitly(value, Coercions.typeAs(value, against));
    } else {
      result = coercions.settle(value);
    }
    RexNode isEqual = Rex.compare(Comparison.EQUAL, sides.getFirst(), sides.getLast());
    return Rex.caseWhen(List.of(isEqual, Rex.constant(null, Rex.type(result)), result));
  }

  /// The first value that is not NULL and that no later one beats.
  private RexNode extreme(FunctionCall call, Comparison losesTo, String construct) {
    List<RexNode> values =
        coercions.unify(some(call).stream().map(expressions::repeatable).toList(), construct);
    var tests = new ArrayList<RexNode>();
    for (int index = 0; index < values.size() - 1; index++) {
      RexNode value = values.get(index);
      var wins = new ArrayList<>(List.of(Rex.isNotNull(value)));
      for (RexNode later : values.subList(index + 1, values.size())) {
        wins.add(Rex.not(Rex.isTrue(Rex.compare(losesTo, value, later))));
      }
      tests.add(Rex.and(wins));
    }
    return ExpressionBinder.firstTrue(tests, values);
  }
}
