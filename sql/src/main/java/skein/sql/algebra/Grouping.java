package skein.sql.algebra;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;

/// Builds one GROUP BY from the aggregates that the engine has, computing each only once.
///
/// ```
/// Project keys, sum / count
///   Aggregate by keys: sum, count
///     Project keys, arguments
/// ```
final class Grouping {
  private static final RelDataType COUNT_TYPE = Types.FACTORY.createSqlType(SqlTypeName.BIGINT);
  static final AggregateCall COUNT_ROWS =
      call(SqlStdOperatorTable.COUNT, List.of(), false, COUNT_TYPE);

  private final List<RexNode> inputs = new ArrayList<>();
  private final List<AggregateCall> calls = new ArrayList<>();
  private final List<RexNode> outputs = new ArrayList<>();
  private final int keyCount;

  Grouping(List<RexNode> keys, List<Aggregation> aggregations) {
    for (RexNode key : keys) {
      outputs.add(Rex.input(Algebra.column(inputs, key), Rex.type(key)));
    }
    keyCount = inputs.size();
    for (Aggregation aggregation : aggregations) {
      outputs.add(new Reduction(this::fold, aggregation).value());
    }
  }

  RelNode over(RelNode input, Set<CorrelationId> variables) {
    RelNode arguments = Algebra.project(input, inputs, variables);
    RelNode groups =
        LogicalAggregate.create(arguments, List.of(), ImmutableBitSet.range(keyCount), null, calls);
    return Algebra.project(groups, outputs, Set.of());
  }

  private RexNode fold(
      Kind kind, List<RexNode> values, List<SortKey> order, boolean distinct, SqlType type) {
    if (values.isEmpty()) {
      return add(COUNT_ROWS);
    }
    List<Integer> arguments = values.stream().map(value -> Algebra.column(inputs, value)).toList();
    return add(
        kind == Kind.COUNT
            ? call(SqlStdOperatorTable.COUNT, arguments, distinct, COUNT_TYPE)
            : call(new EngineAggregate(kind, order, type), arguments, distinct, Types.of(type)));
  }

  private RexNode add(AggregateCall call) {
    if (!calls.contains(call)) {
      calls.add(call);
    }
    return new RexInputRef(keyCount + calls.indexOf(call), call.type);
  }

  private static AggregateCall call(
      SqlAggFunction function, List<Integer> arguments, boolean distinct, RelDataType type) {
    return AggregateCall.create(
        SqlParserPos.ZERO,
        function,
        distinct,
        false,
        false,
        ImmutableList.of(),
        arguments,
        -1,
        null,
        RelCollations.EMPTY,
        type,
        null);
  }
}
