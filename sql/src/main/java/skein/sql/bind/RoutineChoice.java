package skein.sql.bind;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.type.TypeKind;
import skein.engine.function.Candidate;
import skein.engine.function.Notation;
import skein.sql.syntax.Expression;

/// A user's function that a call can mean.
///
/// @param positions for each argument, that of its parameter
/// @param depth how far along the search path the function is
record RoutineChoice(Routine routine, List<Integer> positions, int depth) implements Candidate {

  @Override
  public TypeKind parameter(int argument) {
    return routine.parameters().get(positions.get(argument)).type().kind();
  }

  /// The function that a call means, or null if it means none of the users'. A built-in function
  /// hides those that take the same types, and so does one that is earlier on the search path.

  static @Nullable RoutineChoice of(
      Expression.FunctionCall call, List<Operand> arguments, Relations relations) {
    List<@Nullable TypeKind> kinds = CallBinder.kinds(arguments);
    var candidates = new ArrayList<Candidate>();
    if (!NamedArguments.areAmong(call.arguments())) {
      candidates.addAll(Overloads.best(CallBinder.name(call), Notation.FUNCTION, kinds));
    }
    var twins = new HashSet<Candidate>();
    List<List<Routine>> bySchema = relations.routines(call.name());
    for (int depth = 0; depth < bySchema.size(); depth++) {
      for (Routine routine : bySchema.get(depth)) {
        List<Integer> positions = positions(routine, call.arguments());
        if (positions != null) {
          var choice = new RoutineChoice(routine, positions, depth);
          Candidate earlier = Iterables.find(candidates, choice::takesTheSameAs, null);
          if (earlier == null) {
            candidates.add(choice);
          } else if (earlier instanceof RoutineChoice twin && twin.depth == depth) {
            twins.add(twin);
          }
        }
      }
    }
    List<Candidate> best = Overloads.among(candidates, kinds);
    if (best.stream().noneMatch(RoutineChoice.class::isInstance)) {
      return null;
    }
    if (best.size() > 1 || twins.contains(best.getFirst())) {
      throw CallBinder.unresolved(call.name().toString(), arguments, true, call.at());
    }
    return (RoutineChoice) best.getFirst();
  }

  /// Null unless the arguments and the defaults give each parameter exactly one value.
  private static @Nullable List<Integer> positions(Routine routine, List<Expression> arguments) {
    List<String> declared = Lists.transform(routine.parameters(), Routine.Parameter::name);
    var positions = new ArrayList<Integer>();
    for (Expression argument : arguments) {
      int position =
          argument instanceof Expression.NamedArgument named
              ? declared.indexOf(named.name())
              : positions.size();
      if (position < 0 || position >= declared.size() || positions.contains(position)) {
        return null;
      }
      positions.add(position);
    }
    boolean isComplete =
        IntStream.range(0, declared.size())
            .allMatch(
                index ->
                    positions.contains(index)
                        || routine.parameters().get(index).defaultSql() != null);
    return isComplete ? positions : null;
  }

  private boolean takesTheSameAs(Candidate other) {
    return IntStream.range(0, positions.size())
        .allMatch(index -> parameter(index) == other.parameter(index));
  }
}
