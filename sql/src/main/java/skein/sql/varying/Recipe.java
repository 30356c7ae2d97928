package skein.sql.varying;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.value.Datum;

/// The computations and decisions of a finished [Trace]. Threads may share it.
public final class Recipe {
  sealed interface Step {}

  record Input(int position) implements Step {}

  record Computation(Function<Execution, ?> function) implements Step {}

  /// Requires that `value` is what it was.
  record Decision(Varying<?> value) implements Step {}

  private final List<Step> steps;
  private final IdentityHashMap<Datum, Varying<Datum>> meanings;

  Recipe(List<Step> steps, IdentityHashMap<Datum, Varying<Datum>> meanings) {
    this.steps = steps;
    this.meanings = meanings;
  }

  /// The values for other inputs. Null if a decision comes out differently or a computation fails,
  /// so that the statement has to be compiled, or refused, afresh.
  public @Nullable Execution follow(List<?> inputs) {
    var followed = new Followed();
    try {
      for (int index = 0; index < steps.size(); index++) {
        switch (steps.get(index)) {
          case Input(int position) -> followed.results[index] = inputs.get(position);
          case Computation(var function) -> followed.results[index] = function.apply(followed);
          case Decision(var value) -> {
            if (!value.current.equals(followed.get(value))) {
              return null;
            }
          }
        }
      }
    } catch (SqlError _) {
      return null;
    }
    return followed;
  }

  private final class Followed implements Execution {
    private final Object[] results = new Object[steps.size()];

    @Override
    @SuppressWarnings("unchecked") // Each step repeats the function that gave the value its type.
    public <T> T get(Varying<T> value) {
      return value.isFixed() ? value.current : (T) results[value.step];
    }

    @Override
    public Datum resolve(Datum constant) {
      Varying<Datum> meaning = meanings.get(constant);
      return meaning == null ? constant : get(meaning);
    }
  }
}
