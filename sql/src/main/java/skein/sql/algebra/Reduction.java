package skein.sql.algebra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.Expr;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;

/// Writes one of SQL's aggregates in terms of those that the engine has.
record Reduction(Folds folds, Aggregation aggregation) {
  interface Folds {
    /// The value of one of the engine's aggregates.
    ///
    /// @param arguments none only for `count(*)`
    RexNode of(
        Kind kind, List<RexNode> arguments, List<SortKey> order, boolean distinct, SqlType type);
  }

  RexNode value() {
    SqlType type = aggregation.type();
    boolean distinct = aggregation.distinct();
    return switch (aggregation.function()) {
      case COUNT -> aggregation.arguments().isEmpty() ? rowCount() : count(arguments(), distinct);
      case SUM -> fold(Kind.SUM, distinct);
      case AVG -> average(arguments().getFirst(), distinct, type);
      case MIN, BOOL_AND, EVERY -> fold(Kind.MIN, false);
      case MAX, BOOL_OR -> fold(Kind.MAX, false);
      case BIT_AND -> fold(Kind.BIT_AND, false);
      case BIT_OR -> fold(Kind.BIT_OR, false);
      case BIT_XOR -> fold(Kind.BIT_XOR, distinct);
      case ANY_VALUE -> fold(Kind.ANY_VALUE, false);
      case VAR_SAMP, VARIANCE -> spread("variance", Rex.TRUE);
      case VAR_POP -> spread("variance", Rex.FALSE);
      case STDDEV_SAMP, STDDEV -> spread("stddev", Rex.TRUE);
      case STDDEV_POP -> spread("stddev", Rex.FALSE);
      case CORR,
          COVAR_SAMP,
          COVAR_POP,
          REGR_SLOPE,
          REGR_INTERCEPT,
          REGR_R2,
          REGR_COUNT,
          REGR_AVGX,
          REGR_AVGY,
          REGR_SXX,
          REGR_SYY,
          REGR_SXY ->
          readFrom(summary(Kind.CO_MOMENTS, distinct));
      case APPROX_COUNT_DISTINCT -> readFrom(summary(Kind.DISTINCT_SKETCH, false));
      case FIRST -> picked(Kind.FIRST);
      case LAST -> picked(Kind.LAST);
      case STRING_AGG -> collected(Kind.STRING_AGG);
      case ARRAY_AGG -> collected(Kind.ARRAY_AGG);
      case JSON_AGG, JSONB_AGG -> collected(Kind.JSON_AGG);
      case JSON_OBJECT_AGG, JSONB_OBJECT_AGG -> collected(Kind.JSON_OBJECT_AGG);
      case PERCENTILE_CONT, MEDIAN -> collected(Kind.PERCENTILE_CONT);
      case PERCENTILE_DISC -> collected(Kind.PERCENTILE_DISC);
      case MODE -> collected(Kind.MODE);
      case RANK -> Rex.plus(rowsBefore(false), 1);
      case DENSE_RANK -> Rex.plus(rowsBefore(true), 1);
      case PERCENT_RANK -> share(rowsBefore(false), atLeastOne(rowCount()));
      case CUME_DIST -> share(Rex.plus(rowsBefore(false), 1), Rex.plus(rowCount(), 1));
    };
  }

  /// Folds skip rows whose first argument is NULL, so FILTER is a CASE around that.
  private List<RexNode> arguments() {
    return filteredAt(0);
  }

  /// A volatile FILTER must be computed once, so only one argument is sure to be NULL without it.
  private List<RexNode> filteredAt(int position) {
    var values = new ArrayList<>(aggregation.arguments().stream().map(this::guarded).toList());
    values.set(position, filtered(aggregation.arguments().get(position)));
    return values;
  }

  private RexNode filtered(RexNode value) {
    return aggregation.filter() == null ? value : Rex.onlyIf(aggregation.filter(), value);
  }

  private RexNode fold(Kind kind, boolean distinct) {
    return folds.of(kind, arguments(), List.of(), distinct, aggregation.type());
  }

  private RexNode count(List<RexNode> values, boolean distinct) {
    return folds.of(
        Kind.COUNT,
        distinct ? values : values.stream().limit(1).toList(),
        List.of(),
        distinct,
        SqlType.BIGINT);
  }

  private RexNode rowCount() {
    return count(aggregation.filter() == null ? List.of() : List.of(filtered(Rex.TRUE)), false);
  }

  private RexNode average(RexNode term, boolean distinct, SqlType type) {
    SqlType sumType = AggregateFunction.SUM.resultType(List.of(Rex.type(term)));
    List<RexNode> operands =
        List.of(
            folds.of(Kind.SUM, List.of(term), List.of(), distinct, sumType),
            count(List.of(term), distinct));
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

  /// No summary takes a row whose last argument is NULL.
  private RexNode summary(Kind kind, boolean distinct) {
    return folds.of(
        kind, filteredAt(aggregation.arguments().size() - 1), List.of(), distinct, SqlType.BYTEA);
  }

  /// A value that is not computed, and so raises no error, for rows that FILTER drops.
  private RexNode guarded(RexNode value) {
    boolean cannotFail = value instanceof RexInputRef || Rex.valueOf(value) != null;
    return cannotFail
            || aggregation.filter() == null
            || !RexUtil.isDeterministic(aggregation.filter())
        ? value
        : filtered(value);
  }

  private RexNode spread(String function, RexNode isSample) {
    SqlType type = Rex.type(aggregation.arguments().getFirst());
    return type.kind() == TypeKind.DOUBLE
        ? Rex.call(
            function + "(bytea,boolean)", summary(Kind.MOMENTS, aggregation.distinct()), isSample)
        : Rex.call(
            function + "(bytea,boolean,integer)",
            summary(Kind.EXACT_MOMENTS, aggregation.distinct()),
            isSample,
            Rex.constant(Datum.of(type.scale()), SqlType.INTEGER));
  }

  /// The function that has the aggregate's name reads its value from the state.
  private RexNode readFrom(RexNode state) {
    RexNode value = Rex.call(aggregation.function().sqlName() + "(bytea)", state);
    Datum ofNoRows = aggregation.function().ofNoRows();
    return ofNoRows == null
        ? value
        : Rex.coalesce(List.of(value, Rex.constant(ofNoRows, Rex.type(value))));
  }

  private RexNode picked(Kind kind) {
    return Rex.call(
        FunctionCatalog.overload("picked(bytea)"),
        List.of(summary(kind, false)),
        aggregation.type());
  }

  private RexNode collected(Kind kind) {
    var values = new ArrayList<>(aggregation.arguments().stream().map(this::guarded).toList());
    values.add(aggregation.filter() == null ? Rex.TRUE : aggregation.filter());
    return folds.of(kind, values, aggregation.order(), aggregation.distinct(), aggregation.type());
  }

  private RexNode rowsBefore(boolean distinct) {
    var values = new ArrayList<>(arguments());
    values.set(0, Rex.onlyIf(values.getFirst(), Rex.TRUE));
    return count(values, distinct);
  }

  private static RexNode atLeastOne(RexNode count) {
    RexNode one = Rex.bigint(1);
    return Rex.caseWhen(List.of(Rex.compare(Expr.Comparison.LESS, count, one), one, count));
  }

  private static RexNode share(RexNode part, RexNode whole) {
    return Rex.call(
        "/(double,double)", Rex.cast(part, SqlType.DOUBLE), Rex.cast(whole, SqlType.DOUBLE));
  }
}
