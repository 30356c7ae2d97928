package skein.sql.varying;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;

/// Notes what one compilation does with the values that vary. Only one thread may use it.
public final class Trace {
  private record Typed(Datum value, SqlType type) {}

  private final List<Recipe.Step> steps = new ArrayList<>();
  private final BitSet pinned = new BitSet();
  private final IdentityHashMap<Datum, Varying<Datum>> meanings = new IdentityHashMap<>();
  private final Map<Varying<Datum>, Datum> standIns = new HashMap<>();
  private final Map<Typed, Varying<Datum>> firstByValue = new HashMap<>();
  private final boolean mergesEqualConstants;

  public Trace() {
    this(false);
  }

  /// @param mergesEqualConstants whether constants that are equal now are taken to be the same, so
  ///   that the expressions around them can be matched; the plan then depends on their being equal
  public Trace(boolean mergesEqualConstants) {
    this.mergesEqualConstants = mergesEqualConstants;
  }

  /// @param position where [Recipe#follow] finds the value among its inputs
  public <T> Varying<T> input(int position, T value) {
    return add(new Recipe.Input(position), value);
  }

  /// The result varies if the function reads anything that does.
  public <R> Varying<R> compute(Function<Execution, R> function) {
    var read = new ArrayList<Varying<?>>();
    R result;
    try {
      result = function.apply(new Current(read::add));
    } catch (RuntimeException failure) {
      // The caller may go on, on a course that holds only for values that fail.
      read.forEach(Varying::value);
      throw failure;
    }
    return read.isEmpty() ? Varying.fixed(result) : add(new Recipe.Computation(function), result);
  }

  /// The values as they are now, for choices that cannot change a result. Nothing is noted.
  public Execution hints() {
    return new Current(_ -> {});
  }

  /// The one name for all constants that are taken to be the same as `value`.
  public Varying<Datum> representative(Varying<Datum> value, SqlType type) {
    if (value.isFixed() || !mergesEqualConstants) {
      return value;
    }
    Varying<Datum> first = firstByValue.computeIfAbsent(new Typed(value.current, type), _ -> value);
    if (!first.equals(value)) {
      compute(execution -> execution.get(first).equals(execution.get(value))).value();
    }
    return first;
  }

  /// What the planner is to hold in place of a constant. A stand-in is never NULL or a boolean, and
  /// equals only itself. It is a number for a text and a text for a number, so that code which
  /// reads it without an [Execution] fails rather than plans for a wrong value.
  public Datum standIn(Varying<Datum> value, SqlType type) {
    if (value.trace != this || type.kind() == TypeKind.BOOLEAN) {
      return value.value();
    }
    return standIns.computeIfAbsent(
        value,
        _ -> {
          Datum standIn = type.kind().isBytes() ? Datum.of(value.step) : Datum.of(value.toString());
          meanings.put(standIn, value);
          return standIn;
        });
  }

  /// What a constant of the plan stands for.
  public Varying<Datum> meaning(Datum constant) {
    Varying<Datum> meaning = meanings.get(constant);
    return meaning == null ? Varying.fixed(constant) : meaning;
  }

  /// Ends the trace.
  public Recipe recipe() {
    return new Recipe(List.copyOf(steps), meanings);
  }

  void pin(Varying<?> value) {
    if (!pinned.get(value.step)) {
      pinned.set(value.step);
      steps.add(new Recipe.Decision(value));
    }
  }

  private <T> Varying<T> add(Recipe.Step step, T result) {
    steps.add(step);
    return new Varying<>(this, steps.size() - 1, result);
  }

  private final class Current implements Execution {
    private final Consumer<Varying<?>> onRead;

    Current(Consumer<Varying<?>> onRead) {
      this.onRead = onRead;
    }

    @Override
    public <T> T get(Varying<T> value) {
      if (!value.isFixed()) {
        checkArgument(value.trace == Trace.this, "a value of another compilation");
        onRead.accept(value);
      }
      return value.current;
    }

    @Override
    public Datum resolve(Datum constant) {
      return get(meaning(constant));
    }
  }
}
