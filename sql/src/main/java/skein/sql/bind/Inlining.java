package skein.sql.bind;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.parser.Nesting;

/// The functions that one statement is inlining.
final class Inlining {
  /// Each function can call the one before it twice, and so double the work.
  private static final int MAX_NESTED_CALLS = 2000;

  private final Nesting nesting;
  private final Set<Long> open = new HashSet<>();
  private final IdentityHashMap<RexNode, RoutineCalls.Call> calls = new IdentityHashMap<>();
  private int nestedCalls;

  /// That of the innermost function that sets one, which holds for all that it calls.
  private @Nullable List<String> searchPath;

  Inlining(Nesting nesting) {
    this.nesting = nesting;
  }

  /// Binds stored SQL of a function. An error is placed at the call, which is what the user sees.
  <T> T within(Routine routine, Position call, Supplier<T> binding) {
    nestedCalls = open.isEmpty() ? 0 : nestedCalls + 1;
    if (nestedCalls > MAX_NESTED_CALLS) {
      throw SqlError.of(
          SqlState.STATEMENT_TOO_COMPLEX,
          "one call leads to more than %d calls of SQL functions",
          MAX_NESTED_CALLS);
    }
    if (!open.add(routine.id())) {
      throw SqlError.unsupported("a function that calls itself")
          .hint("Use WITH RECURSIVE within %s.", routine.signature());
    }
    List<String> callersPath = searchPath;
    searchPath = searchPathIn(routine);
    try {
      nesting.enter(call);
      nesting.enter(call);
      T bound = binding.get();
      nesting.leave();
      nesting.leave();
      return bound;
    } catch (SqlError error) {
      SqlError.Report report = error.report();
      String place = requireNonNullElse(report.context(), "SQL function " + routine.signature());
      throw SqlError.of(
          new SqlError.Report(report.state(), report.reason(), call, place, report.hint()));
    } finally {
      open.remove(routine.id());
      searchPath = callersPath;
    }
  }

  /// Null for the session's.
  @Nullable List<String> searchPathIn(Routine routine) {
    return routine.body() instanceof Routine.Quoted(_, var own) && own != null ? own : searchPath;
  }

  void note(RexNode value, RoutineCalls.Call call) {
    calls.put(value, call);
  }

  RoutineCalls.@Nullable Call callBehind(RexNode value) {
    return calls.get(value);
  }
}
