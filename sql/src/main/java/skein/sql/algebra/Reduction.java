package skein.sql.algebra;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall.Kind;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;

/// Writes SQL's aggregates in terms of those that the engine has.
record Reduction(Folds folds) {
  interface Folds {
    /// The value of one of the engine's aggregates.
    ///
    /// @param argument null only for `count(*)`
    RexNode of(Kind kind, @Nullable RexNode argument, boolean distinct, SqlType type);
  }

  RexNode of(Aggregation aggregation) {
    RexNode argument = filteredArgument(aggregation);
    boolean distinct = aggregation.distinct();
    SqlType type = aggregation.type();
    return switch (aggregation.function()) {
      case COUNT -> folds.of(Kind.COUNT, argument, distinct, type);
      case SUM -> folds.of(Kind.SUM, argument, distinct, type);
      case AVG -> average(requireNonNull(argument), distinct, type);
      case MIN, BOOL_AND, EVERY -> folds.of(Kind.MIN, argument, false, type);
      case MAX, BOOL_OR -> folds.of(Kind.MAX, argument, false, type);
      case BIT_AND -> folds.of(Kind.BIT_AND, argument, false, type);
      case BIT_OR -> folds.of(Kind.BIT_OR, argument, false, type);
      case ANY_VALUE -> folds.of(Kind.ANY_VALUE, argument, false, type);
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
        List.of(
            folds.of(Kind.SUM, term, distinct, sumType),
            folds.of(Kind.COUNT, term, distinct, SqlType.BIGINT));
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
}
