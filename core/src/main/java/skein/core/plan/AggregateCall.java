package skein.core.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// An aggregate that the engine computes directly. The planner reduces the others, and DISTINCT, to
/// these.
///
/// @param arguments none only for `count(*)`
/// @param order for a call that collects, the order of a group's rows, by positions in `arguments`
/// @param takesStates for a summary, whether its one argument is the result of such a summary
/// @param type for a SUM of integers bigint (checked) or numeric; of numerics, a numeric of the
///   same scale
public record AggregateCall(
    Kind kind, List<Expr> arguments, List<SortKey> order, boolean takesStates, SqlType type) {

  /// How an aggregate is computed.
  public enum Family {
    /// Folds the values other than NULL into one of their kind.
    FOLD,
    /// Folds the rows without NULLs into a state of bounded size. It returns that as a bytea, or
    /// NULL for no rows, and functions read the answers from it.
    SUMMARY,
    /// Collects the rows whose last argument, a condition, is true.
    ALL_ROWS,
    /// As [#ALL_ROWS], but without those whose first argument is NULL.
    VALUES
  }

  public enum Kind {
    COUNT(Family.FOLD),
    SUM(Family.FOLD),
    /// A bigint sum that is 0 for no rows; it merges counts.
    SUM_OF_COUNTS(Family.FOLD),
    MIN(Family.FOLD),
    MAX(Family.FOLD),
    BIT_AND(Family.FOLD),
    BIT_OR(Family.FOLD),
    BIT_XOR(Family.FOLD),
    ANY_VALUE(Family.FOLD),
    /// Of a double.
    MOMENTS(Family.SUMMARY),
    /// Of a numeric.
    EXACT_MOMENTS(Family.SUMMARY),
    /// Of two doubles, y and x.
    CO_MOMENTS(Family.SUMMARY),
    /// Of a value, which may be NULL, and a key.
    FIRST(Family.SUMMARY),
    LAST(Family.SUMMARY),
    DISTINCT_SKETCH(Family.SUMMARY),
    /// Of a value and a delimiter.
    STRING_AGG(Family.VALUES),
    ARRAY_AGG(Family.ALL_ROWS),
    /// Its type says whether it makes json or jsonb.
    JSON_AGG(Family.ALL_ROWS),
    /// Likewise, of a key and a value.
    JSON_OBJECT_AGG(Family.ALL_ROWS),
    /// Of a value and a fraction, or an array of fractions.
    PERCENTILE_CONT(Family.VALUES),
    PERCENTILE_DISC(Family.VALUES),
    MODE(Family.VALUES);

    private final Family family;

    Kind(Family family) {
      this.family = family;
    }

    public Family family() {
      return family;
    }

    /// Whether it needs all rows of a group at once, and so has no partial results.
    public boolean collects() {
      return family == Family.ALL_ROWS || family == Family.VALUES;
    }

    /// The aggregate that combines partial results of this one.
    public Kind merger() {
      return this == COUNT ? SUM_OF_COUNTS : this;
    }

    /// Whether a result of the given type can depend on the order in which the rows come.
    public boolean dependsOnOrder(SqlType type) {
      return switch (this) {
        case SUM -> type.kind().isFloat();
        case ANY_VALUE, MOMENTS, CO_MOMENTS, FIRST, LAST -> true;
        case PERCENTILE_CONT, PERCENTILE_DISC, MODE -> false;
        default -> collects();
      };
    }
  }

  /// A fold.
  ///
  /// @param argument null only for `count(*)`
  public AggregateCall(Kind kind, @Nullable Expr argument, SqlType type) {
    this(kind, argument == null ? List.of() : List.of(argument), List.of(), false, type);
  }

  /// The first argument, or null for `count(*)`.
  public @Nullable Expr argument() {
    return arguments.isEmpty() ? null : arguments.getFirst();
  }

  /// The call that combines the partial results of this one.
  public AggregateCall merger(Expr partial) {
    return new AggregateCall(
        kind.merger(), List.of(partial), List.of(), kind.family() == Family.SUMMARY, type);
  }

  /// The same call over other expressions.
  public AggregateCall map(UnaryOperator<Expr> change) {
    return new AggregateCall(
        kind, arguments.stream().map(change).toList(), order, takesStates, type);
  }
}
