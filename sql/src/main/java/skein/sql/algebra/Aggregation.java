package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;

/// A call of an aggregate function.
///
/// @param arguments none for `count(*)`. Otherwise of the types of a signature's
///   [AggregateFunction.Signature#parameters], and then the keys of the order. A count of distinct
///   rows has TRUE and then their fields. A hypothetical aggregate has whether the row counts, and
///   then its keys.
/// @param order by positions in `arguments`
/// @param filter the condition of a FILTER clause
public record Aggregation(
    AggregateFunction function,
    List<RexNode> arguments,
    List<SortKey> order,
    boolean distinct,
    @Nullable RexNode filter) {

  /// @param argument null for `count(*)`
  public Aggregation(
      AggregateFunction function,
      @Nullable RexNode argument,
      boolean distinct,
      @Nullable RexNode filter) {
    this(function, argument == null ? List.of() : List.of(argument), List.of(), distinct, filter);
  }

  /// The same call over other expressions.
  public Aggregation map(UnaryOperator<RexNode> change) {
    return new Aggregation(
        function,
        arguments.stream().map(change).toList(),
        order,
        distinct,
        filter == null ? null : change.apply(filter));
  }

  /// The same call, with one more key in its order.
  public Aggregation thenBy(RexNode key, boolean descending, boolean nullsFirst) {
    var all = new ArrayList<>(arguments);
    var keys = new ArrayList<>(order);
    keys.add(new SortKey(Algebra.column(all, key), descending, nullsFirst));
    return new Aggregation(function, all, keys, distinct, filter);
  }

  public SqlType type() {
    return arguments.isEmpty()
        ? SqlType.BIGINT
        : function.resultType(arguments.stream().map(Rex::type).toList());
  }

  /// Whether the result is the same in whatever order the rows come.
  public boolean isRepeatable() {
    var dependsOnOrder = new ArrayList<Boolean>();
    Reduction.Folds noting =
        (kind, _, _, _, type) -> {
          dependsOnOrder.add(kind.dependsOnOrder(type));
          return Rex.constant(null, type);
        };
    var _ = new Reduction(noting, this).value();
    return !dependsOnOrder.contains(true);
  }
}
