package skein.sql.varying;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A value that may be another when the statement is next executed.
///
/// The functions that are given to it are kept and called again, from any thread. They must depend
/// on nothing that changes.
public final class Varying<T> {
  private static final Execution ALL_FIXED = new Trace().hints();

  final @Nullable Trace trace;

  /// The position among the trace's results.
  final int step;

  final T current;

  Varying(@Nullable Trace trace, int step, T current) {
    this.trace = trace;
    this.step = step;
    this.current = current;
  }

  public static <T> Varying<T> fixed(T value) {
    return new Varying<>(null, -1, value);
  }

  /// Computes something from any of `inputs`.
  public static <R> Varying<R> from(
      List<? extends @Nullable Varying<?>> inputs, Function<Execution, R> function) {
    for (Varying<?> input : inputs) {
      if (input != null && input.trace != null) {
        return input.trace.compute(function);
      }
    }
    return fixed(function.apply(ALL_FIXED));
  }

  /// The value. The plan is then used only for executions in which it is equal.
  public T value() {
    if (trace != null) {
      trace.pin(this);
    }
    return current;
  }

  public boolean isFixed() {
    return trace == null;
  }

  public <R> Varying<R> map(Function<T, R> function) {
    return trace == null
        ? fixed(function.apply(current))
        : trace.compute(execution -> function.apply(execution.get(this)));
  }

  /// Like [#map]. The plan depends on whether the result is null.
  public <R> @Nullable Varying<R> mapOrNull(Function<T, @Nullable R> function) {
    Varying<Optional<R>> result = map(value -> Optional.ofNullable(function.apply(value)));
    return result.test(Optional::isPresent) ? result.map(Optional::orElseThrow) : null;
  }

  /// The plan depends on the answer, and on nothing else about the value.
  public boolean test(Predicate<T> predicate) {
    return map(predicate::test).value();
  }

  /// The trace that notes what becomes of this value, or a new one if it is fixed.
  public Trace trace() {
    return trace == null ? new Trace() : trace;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return this == object
        || (object instanceof Varying<?> other
            && isFixed()
            && other.isFixed()
            && current.equals(other.current));
  }

  @Override
  public int hashCode() {
    return isFixed() ? current.hashCode() : step;
  }

  @Override
  public String toString() {
    return isFixed() ? current.toString() : "$" + step;
  }
}
