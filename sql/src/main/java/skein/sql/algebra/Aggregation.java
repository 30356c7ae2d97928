package skein.sql.algebra;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A call of an aggregate function, as it was written.
///
/// @param argument null for `count(*)`; otherwise of a type that the function takes
/// @param filter the condition of a FILTER clause
public record Aggregation(
    AggregateFunction function,
    @Nullable RexNode argument,
    boolean distinct,
    @Nullable RexNode filter) {

  /// The same call over other expressions.
  public Aggregation map(UnaryOperator<RexNode> change) {
    return new Aggregation(
        function,
        argument == null ? null : change.apply(argument),
        distinct,
        filter == null ? null : change.apply(filter));
  }

  public SqlType type() {
    return argument == null
        ? SqlType.BIGINT
        : requireNonNull(function.resultType(Rex.type(argument)));
  }
}
