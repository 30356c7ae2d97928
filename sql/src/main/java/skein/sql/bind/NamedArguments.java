package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.engine.function.Overload;
import skein.engine.function.Parameters;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.NamedArgument;
import skein.sql.varying.Varying;

/// Puts arguments that are written `name => value` in the order of a function's parameters.
final class NamedArguments {
  /// A signature, with an operand for each of its parameters.
  record Resolved(Overload overload, List<Operand> operands) {}

  private NamedArguments() {}

  static boolean areAmong(List<Expression> arguments) {
    return !arguments.isEmpty() && arguments.getLast() instanceof NamedArgument;
  }

  /// For each parameter its argument, or null if that is left out. The result is null if the
  /// arguments do not fit these parameters.
  static @Nullable List<@Nullable Expression> arrange(
      List<Expression> arguments, List<String> parameters) {
    var arranged = new @Nullable Expression[parameters.size()];
    for (int index = 0; index < arguments.size(); index++) {
      Expression argument = arguments.get(index);
      int position =
          argument instanceof NamedArgument named ? parameters.indexOf(named.name()) : index;
      if (position < 0 || position >= arranged.length || arranged[position] != null) {
        return null;
      }
      arranged[position] = value(argument);
    }
    return Arrays.<@Nullable Expression>asList(arranged);
  }

  private static Expression value(Expression argument) {
    return argument instanceof NamedArgument named ? named.value() : argument;
  }

  /// The arguments in the order in which they were written, without their names.
  static List<Operand> bindValues(FunctionCall call, ExpressionBinder binder) {
    return binder.bindAll(Lists.transform(call.arguments(), NamedArguments::value));
  }

  /// Picks among the signatures of a built-in function, those with the fewest parameters first.
  static Resolved resolve(FunctionCall call, List<Operand> values) {
    var bound = new IdentityHashMap<Expression, Operand>();
    Streams.forEachPair(
        call.arguments().stream(),
        values.stream(),
        (argument, operand) -> bound.put(value(argument), operand));
    String name = CallBinder.name(call);
    Map<List<String>, List<Overload>> byParameters =
        FunctionCatalog.overloads(name).stream()
            .sorted(Comparator.comparingInt(overload -> overload.parameters().size()))
            .collect(
                Collectors.groupingBy(
                    NamedArguments::declared, LinkedHashMap::new, Collectors.toList()));
    for (var alike : byParameters.entrySet()) {
      List<Operand> operands = operands(call, alike.getKey(), bound);
      if (operands != null) {
        List<Overload> best =
            Overloads.best(alike.getValue(), Notation.FUNCTION, CallBinder.kinds(operands));
        if (best.size() == 1) {
          return new Resolved(best.getFirst(), operands);
        }
      }
    }
    throw SqlError.of(
            SqlState.UNDEFINED_FUNCTION,
            "function %s(%s) does not exist",
            name,
            call.arguments().stream()
                .map(
                    argument ->
                        (argument instanceof NamedArgument named ? named.name() + " => " : "")
                            + requireNonNull(bound.get(value(argument))).typeName())
                .collect(Collectors.joining(", ")))
        .at(call.at());
  }

  /// The entries of its [Parameters], or none.
  private static List<String> declared(Overload overload) {
    Parameters names = overload.implementation().general().getAnnotation(Parameters.class);
    return names == null
        ? List.of()
        : Splitter.on(", ").splitToList(names.value()).subList(0, overload.parameters().size());
  }

  private static @Nullable List<Operand> operands(
      FunctionCall call, List<String> declared, IdentityHashMap<Expression, Operand> bound) {
    List<List<String>> parameters = Lists.transform(declared, Splitter.on(" = ")::splitToList);
    List<@Nullable Expression> arranged =
        arrange(call.arguments(), Lists.transform(parameters, List::getFirst));
    if (arranged == null) {
      return null;
    }
    var operands = new ArrayList<Operand>();
    for (List<String> parameter : parameters) {
      Expression argument = arranged.get(operands.size());
      if (argument != null) {
        operands.add(requireNonNull(bound.get(argument)));
      } else if (parameter.size() == 1) {
        return null;
      } else {
        operands.add(
            parameter.getLast().equals("NULL")
                ? new Operand.Null(call.at())
                : new Operand.Quoted(Varying.fixed(parameter.getLast()), call.at()));
      }
    }
    return operands;
  }
}
