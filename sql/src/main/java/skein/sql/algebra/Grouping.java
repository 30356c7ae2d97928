package skein.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collections;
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
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;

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
      outputs.add(Rex.input(column(key), Rex.type(key)));
    }
    keyCount = inputs.size();
    for (Aggregation aggregation : aggregations) {
      outputs.add(reduce(aggregation));
    }
  }

  RelNode over(RelNode input, Set<CorrelationId> variables) {
    RelNode arguments = Algebra.project(input, inputs, variables);
    RelNode groups =
        LogicalAggregate.create(arguments, List.of(), ImmutableBitSet.range(keyCount), null, calls);
    return Algebra.project(groups, outputs, Set.of());
  }

  private RexNode reduce(Aggregation aggregation) {
    RexNode argument = filteredArgument(aggregation);
    if (argument == null) {
      return add(COUNT_ROWS);
    }
    boolean distinct = aggregation.distinct();
    SqlType type = aggregation.type();
    return switch (aggregation.function()) {
      case COUNT -> count(argument, distinct);
      case SUM -> fold(SqlKind.SUM, argument, distinct, type);
      case AVG -> average(argument, distinct, type);
      case MIN, BOOL_AND, EVERY -> fold(SqlKind.MIN, argument, false, type);
      case MAX, BOOL_OR -> fold(SqlKind.MAX, argument, false, type);
      case BIT_AND -> fold(SqlKind.BIT_AND, argument, false, type);
      case BIT_OR -> fold(SqlKind.BIT_OR, argument, false, type);
      case ANY_VALUE -> fold(SqlKind.ANY_VALUE, argument, false, type);
    };
  }

  /// Aggregates skip NULLs, so FILTER is a CASE around the argument.
  private static @Nullable RexNode filteredArgument(Aggregation aggregation) {
    if (aggregation.filter() == null) {
      return aggregation.argument();
    }
    RexNode value = aggregation.argument() == null ? Rex.TRUE : aggregation.argument();
    return Rex.caseWhen(List.of(aggregation.filter(), value, Rex.constant(null, Rex.type(value))));
  }

  private RexNode average(RexNode argument, boolean distinct, SqlType type) {
    RexNode term = type.kind().isFloat() ? Rex.cast(argument, type) : argument;
    SqlType sumType = requireNonNull(AggregateFunction.SUM.resultType(Rex.type(term)));
    List<RexNode> operands =
        List.of(fold(SqlKind.SUM, term, distinct, sumType), count(term, distinct));
    TypeKind divisor = type.kind() == TypeKind.NUMERIC ? TypeKind.NUMERIC : TypeKind.DOUBLE;
    Overload divide =
        FunctionCatalog.overloads("/").stream()
            .filter(overload -> overload.parameters().equals(List.of(type.kind(), divisor)))
            .findFirst()
            .orElseThrow();
    List<SqlType> wanted =
        divide
            .bind(operands.stream().map(Rex::type).toList(), Collections.nCopies(2, null))
            .argumentTypes();
    return Rex.call(
        divide,
        List.of(Rex.cast(operands.get(0), wanted.get(0)), Rex.cast(operands.get(1), wanted.get(1))),
        type);
  }

  private RexNode count(RexNode argument, boolean distinct) {
    return add(call(SqlStdOperatorTable.COUNT, List.of(column(argument)), distinct, COUNT_TYPE));
  }

  private RexNode fold(SqlKind kind, RexNode argument, boolean distinct, SqlType type) {
    return add(
        call(new EngineAggregate(kind, type), List.of(column(argument)), distinct, Types.of(type)));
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

  private int column(RexNode expression) {
    int index = inputs.indexOf(expression);
    if (index >= 0 && RexUtil.isDeterministic(expression)) {
      return index;
    }
    inputs.add(expression);
    return inputs.size() - 1;
  }
}
