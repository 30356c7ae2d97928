package skein.core.plan;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// An aggregate that the engine computes directly. The planner reduces the others, and DISTINCT, to
/// these. Rows whose argument is NULL are skipped, so FILTER is a CASE around the argument.
///
/// @param argument null only for `count(*)`
/// @param type for a SUM of integers bigint (checked) or numeric; of numerics, a numeric of the
///   same scale
public record AggregateCall(Kind kind, @Nullable Expr argument, SqlType type) {
  public enum Kind {
    COUNT,
    SUM,
    /// A bigint sum that is 0 for no rows; it merges counts.
    SUM_OF_COUNTS,
    MIN,
    MAX,
    BIT_AND,
    BIT_OR,
    ANY_VALUE;

    /// The aggregate that combines partial results of this one.
    public Kind merger() {
      return this == COUNT ? SUM_OF_COUNTS : this;
    }
  }
}
