package skein.sql.bind;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.engine.function.Candidate;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.engine.function.Overload;

/// Picks among the signatures of a function or an operator, by the steps of "Type Conversion" in
/// PostgreSQL's manual. Among the kinds of arguments null means unknown, and among those of
/// parameters it means any.
final class Overloads {
  private Overloads() {}

  /// The best candidates: none if the call fits none, and several if it is ambiguous.
  static List<Overload> best(String name, Notation notation, List<@Nullable TypeKind> arguments) {
    return best(FunctionCatalog.overloads(name), notation, arguments);
  }

  static List<Overload> best(
      List<Overload> overloads, Notation notation, List<@Nullable TypeKind> arguments) {
    List<Overload> candidates =
        overloads.stream()
            .filter(
                overload ->
                    overload.notation() == notation
                        && overload.accepts(arguments.size())
                        && suitsArrays(overload, arguments))
            .toList();
    return among(candidates, arguments, notation == Notation.INFIX ? alike(arguments) : arguments);
  }

  /// The same for functions that all take so many arguments.
  static <T extends Candidate> List<T> among(
      List<T> candidates, List<@Nullable TypeKind> arguments) {
    return among(candidates, arguments, arguments);
  }

  private static <T extends Candidate> List<T> among(
      List<T> all, List<@Nullable TypeKind> arguments, List<@Nullable TypeKind> exact) {
    var candidates = new ArrayList<T>();
    for (T candidate : all) {
      if (count(candidate, exact, Overloads::isExact) == arguments.size()) {
        return List.of(candidate);
      }
      if (count(candidate, arguments, Overloads::fits) == arguments.size()) {
        candidates.add(candidate);
      }
    }
    List<T> best = most(candidates, arguments, Overloads::isExact);
    best = most(best, arguments, Overloads::isExactOrPreferred);
    best = byUnknownArguments(best, arguments);
    return byKnownArguments(best, arguments);
  }

  /// An operator on arrays needs one among its operands, which one on `any` does not take.
  private static boolean suitsArrays(Overload overload, List<@Nullable TypeKind> arguments) {
    if (overload.notation() != Notation.INFIX) {
      return true;
    }
    boolean hasArray =
        count(overload, arguments, (argument, _) -> argument != null && argument.isArray()) > 0;
    return hasArray ? !overload.parameters().contains(null) : !overload.isPolymorphic();
  }

  private interface Test {
    boolean holds(@Nullable TypeKind argument, @Nullable TypeKind parameter);
  }

  /// An operator's unknown operand is first taken to be like the other one.
  private static List<@Nullable TypeKind> alike(List<@Nullable TypeKind> operands) {
    TypeKind left = operands.getFirst();
    TypeKind right = operands.getLast();
    return Arrays.<@Nullable TypeKind>asList(
        left == null ? right : left, right == null ? left : right);
  }

  private static boolean isExact(@Nullable TypeKind argument, @Nullable TypeKind parameter) {
    return argument != null && argument == parameter;
  }

  private static boolean fits(@Nullable TypeKind argument, @Nullable TypeKind parameter) {
    return argument == null
        || parameter == null
        || TypeCategory.convertsImplicitly(argument, parameter);
  }

  private static boolean isExactOrPreferred(
      @Nullable TypeKind argument, @Nullable TypeKind parameter) {
    return argument != null
        && parameter != null
        && (argument == parameter
            || (TypeCategory.isPreferred(parameter)
                && TypeCategory.of(argument) == TypeCategory.of(parameter)));
  }

  private static int count(Candidate overload, List<@Nullable TypeKind> arguments, Test test) {
    int count = 0;
    for (int index = 0; index < arguments.size(); index++) {
      count += test.holds(arguments.get(index), overload.parameter(index)) ? 1 : 0;
    }
    return count;
  }

  private static <T extends Candidate> List<T> most(
      List<T> candidates, List<@Nullable TypeKind> arguments, Test test) {
    var best = new ArrayList<T>();
    int highest = 0;
    for (T candidate : candidates) {
      int score = count(candidate, arguments, test);
      if (score > highest) {
        best.clear();
        highest = score;
      }
      if (score == highest) {
        best.add(candidate);
      }
    }
    return best;
  }

  /// An unknown argument leans to a string, or else to the one category that all candidates want,
  /// and within that to the preferred type.
  private static <T extends Candidate> List<T> byUnknownArguments(
      List<T> candidates, List<@Nullable TypeKind> arguments) {
    var kept = new ArrayList<>(candidates);
    for (int index = 0; index < arguments.size() && candidates.size() > 1; index++) {
      if (arguments.get(index) != null) {
        continue;
      }
      int position = index;
      var wanted = EnumSet.noneOf(TypeKind.class);
      candidates.forEach(each -> Stream.ofNullable(each.parameter(position)).forEach(wanted::add));
      if (wanted.stream().anyMatch(TypeKind::isText)) {
        wanted.removeIf(kind -> !kind.isText());
      } else if (wanted.stream().map(TypeCategory::of).distinct().count() > 1) {
        return candidates;
      }
      if (wanted.stream().anyMatch(TypeCategory::isPreferred)) {
        wanted.removeIf(kind -> !TypeCategory.isPreferred(kind));
      }
      kept.removeIf(each -> !wanted.isEmpty() && !wanted.contains(each.parameter(position)));
    }
    return kept.isEmpty() ? candidates : kept;
  }

  /// As a last resort, unknown arguments are taken to be of the one kind that all others have.
  private static <T extends Candidate> List<T> byKnownArguments(
      List<T> candidates, List<@Nullable TypeKind> arguments) {
    if (candidates.size() < 2) {
      return candidates;
    }
    var known = new HashSet<>(arguments);
    known.remove(null);
    if (known.size() != 1) {
      return candidates;
    }
    List<@Nullable TypeKind> assumed =
        Collections.<@Nullable TypeKind>nCopies(arguments.size(), known.iterator().next());
    List<T> fitting =
        candidates.stream()
            .filter(each -> count(each, assumed, Overloads::fits) == assumed.size())
            .toList();
    return fitting.size() == 1 ? fitting : candidates;
  }
}
