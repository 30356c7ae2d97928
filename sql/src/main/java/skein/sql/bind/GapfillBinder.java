package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.BucketScale;
import skein.sql.algebra.Gapfill;
import skein.sql.algebra.Rex;
import skein.sql.expression.Expressions;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;

/// Binds one SELECT's `time_bucket_gapfill`, and its calls of `locf` and `interpolate`.
final class GapfillBinder {
  static final String GAPFILL = "time_bucket_gapfill";
  static final String CARRY = "locf";
  static final String INTERPOLATE = "interpolate";

  private static final List<String> IN_ZONE =
      List.of("bucket_width", "ts", "timezone", "start", "finish");
  private static final List<String> PLAIN = List.of("bucket_width", "ts", "start", "finish");

  /// Each condition doubles the size of the expression for a bound.
  private static final int MAX_BOUNDS = 8;

  private final Context context;
  private final Groups groups;
  private final Function<RelNode, ExpressionBinder> binders;
  private final List<RexNode> firsts = new ArrayList<>();
  private final List<RexNode> lasts = new ArrayList<>();

  private record Arguments(
      Expression width,
      Expression time,
      @Nullable Expression zone,
      @Nullable Expression start,
      @Nullable Expression finish) {
    static Arguments of(FunctionCall call) {
      List<Expression> written = call.arguments();
      long positional =
          written.stream().filter(each -> !(each instanceof Expression.NamedArgument)).count();
      List<@Nullable Expression> given = NamedArguments.arrange(written, PLAIN);
      if (given == null
          || (positional == 3
              && written.get(2) instanceof Expression.StringLiteral
              && given.get(3) == null)) {
        given = NamedArguments.arrange(written, IN_ZONE);
      } else {
        given = new ArrayList<@Nullable Expression>(given);
        given.add(2, null);
      }
      if (given == null || given.get(0) == null || given.get(1) == null) {
        throw SqlError.of(
                SqlState.UNDEFINED_FUNCTION,
                "%s takes bucket_width, ts, and perhaps timezone, start and finish",
                GAPFILL)
            .at(call.at());
      }
      return new Arguments(
          requireNonNull(given.get(0)),
          requireNonNull(given.get(1)),
          given.get(2),
          given.get(3),
          given.get(4));
    }
  }

  /// @param binders makes a binder over some rows that begin with the columns of the groups
  GapfillBinder(Context context, Groups groups, Function<RelNode, ExpressionBinder> binders) {
    this.context = context;
    this.groups = groups;
    this.binders = binders;
  }

  /// The call of `time_bucket` that gives the same value for a row.
  static FunctionCall bucketOf(FunctionCall call) {
    var arguments = Arguments.of(call);
    return FunctionCall.of(
        "time_bucket",
        Stream.concat(
                Stream.of(arguments.width(), arguments.time()), Stream.ofNullable(arguments.zone()))
            .toList(),
        call.at());
  }

  /// The value of a call of `locf` or `interpolate`.
  static RexNode result(FunctionCall call, Scope scope) {
    RexNode result = scope.computed(call);
    if (result == null) {
      throw SqlError.unsupported(
              call.name() + " outside the results of a query that groups by " + GAPFILL)
          .at(call.at());
    }
    return result;
  }

  static SqlError notAKey(FunctionCall call) {
    return SqlError.unsupported(GAPFILL + " other than as one key of a plain GROUP BY")
        .at(call.at());
  }

  /// The groups with their gaps filled, and with columns for the calls that fill values in.
  ///
  /// @param calls of `time_bucket_gapfill`, at least one
  /// @param results what is computed from the groups
  RelNode bind(
      RelNode rows,
      List<FunctionCall> calls,
      @Nullable Expression where,
      List<Expression> results) {
    ExpressionBinder binder = binders.apply(rows);
    FunctionCall call = calls.getFirst();
    var bucket = (RexCall) context.coercions.settle(binder.bind(call));
    if (!(binder.scope().finish(bucket) instanceof RexInputRef key)
        || !calls.stream()
            .allMatch(other -> context.coercions.settle(binder.bind(other)).equals(bucket))) {
      throw notAKey(call);
    }
    var arguments = Arguments.of(call);
    RexNode zone =
        arguments.zone() == null
            ? Rex.constant(Datum.of("UTC"), SqlType.TEXT)
            : bucket.operands.getLast();
    if (!Rex.type(zone).kind().isText()) {
      throw SqlError.of(
              SqlState.UNDEFINED_FUNCTION, "%s takes a time zone only for a timestamptz", GAPFILL)
          .at(call.at());
    }
    var scale =
        new BucketScale(
            constant(bucket.operands.getFirst(), call), Rex.type(bucket), constant(zone, call));
    addBounds(binder, scale, arguments, where);
    if (firsts.isEmpty() || lasts.isEmpty()) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "missing %s argument: could not infer %s from WHERE clause",
              GAPFILL,
              firsts.isEmpty() ? "start" : "finish")
          .at(call.at())
          .hint("Specify start and finish as arguments or in the WHERE clause.");
    }
    var gapfill = new Gapfill(scale, groups.keyCount(), key.getIndex(), firsts, lasts);
    RelNode filled = gapfill.over(binder.stage().input(), context.algebra);
    var fillers = new ArrayList<FunctionCall>();
    results.forEach(
        result -> CallBinder.find(result, Set.of(CARRY, INTERPOLATE)::contains, fillers));
    return fillers.isEmpty() ? filled : fill(gapfill, binders.apply(filled), fillers);
  }

  private static RexNode constant(RexNode value, FunctionCall call) {
    if (!isConstant(value)) {
      throw SqlError.unsupported(
              "a width, zone, start or finish of " + GAPFILL + " that is not a constant")
          .at(call.at());
    }
    return value;
  }

  private static boolean isConstant(RexNode value) {
    return value instanceof RexLiteral
        || (value instanceof RexCall call
            && !(call instanceof RexSubQuery)
            && call.op.isDeterministic()
            && call.operands.stream().allMatch(GapfillBinder::isConstant));
  }

  /// A bound that is given as an argument overrides those of WHERE.
  private void addBounds(
      ExpressionBinder binder, BucketScale scale, Arguments arguments, @Nullable Expression where) {
    if (where != null) {
      infer(binder, scale, context.coercions.settle(binder.bind(arguments.time())), where);
    }
    for (Comparison side : List.of(Comparison.GREATER_OR_EQUAL, Comparison.LESS)) {
      Expression given = side == Comparison.LESS ? arguments.finish() : arguments.start();
      if (given != null && !(given instanceof Expression.NullLiteral)) {
        RexNode bound = context.coercions.argument(binder.bind(given), scale.type(), GAPFILL);
        (side == Comparison.LESS ? lasts : firsts).clear();
        add(scale, side, constant(bound, FunctionCall.of(GAPFILL, List.of(), given.at())));
      }
    }
  }

  private void infer(
      ExpressionBinder binder, BucketScale scale, RexNode time, Expression condition) {
    switch (condition) {
      case Expression.And and ->
          and.operands().forEach(operand -> infer(binder, scale, time, operand));
      case Expression.Between(var value, var low, var high, boolean isSymmetric, Position at)
          when !isSymmetric -> {
        infer(
            binder,
            scale,
            time,
            new Expression.Compare(Comparison.GREATER_OR_EQUAL, value, low, at));
        infer(
            binder, scale, time, new Expression.Compare(Comparison.LESS_OR_EQUAL, value, high, at));
      }
      case Expression.Compare(var comparison, var left, var right, _)
          when StoredSql.nodes(condition)
              .noneMatch(
                  node ->
                      node instanceof Expression.Subquery || node instanceof Expression.Row) -> {
        Operand one = binder.bind(left);
        Operand other = binder.bind(right);
        boolean isReversed = other instanceof Operand.Typed typed && typed.value().equals(time);
        if (isReversed || (one instanceof Operand.Typed typed && typed.value().equals(time))) {
          RexNode bound = context.coercions.explicitly(isReversed ? one : other, scale.type());
          if (isConstant(bound) && firsts.size() < MAX_BOUNDS && lasts.size() < MAX_BOUNDS) {
            add(scale, isReversed ? Expressions.mirror(comparison) : comparison, bound);
          }
        }
      }
      default -> {}
    }
  }

  private void add(BucketScale scale, Comparison timeIs, RexNode bound) {
    switch (timeIs) {
      case GREATER_OR_EQUAL -> firsts.add(scale.number(bound));
      case GREATER -> firsts.add(scale.number(scale.neighbor(bound, 1)));
      case LESS_OR_EQUAL -> lasts.add(scale.number(bound));
      case LESS -> lasts.add(scale.number(scale.neighbor(bound, -1)));
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> {}
    }
  }

  private RelNode fill(Gapfill gapfill, ExpressionBinder binder, List<FunctionCall> calls) {
    int groupBucket = binder.stage().width() - 1;
    List<List<RexNode>> values = calls.stream().map(call -> values(binder, call)).toList();
    List<RexNode> columns = Rex.inputs(binder.stage().input());
    var fillers = new ArrayList<Gapfill.Filler>();
    for (FunctionCall call : calls) {
      List<Integer> own =
          values.get(fillers.size()).stream().map(value -> Algebra.column(columns, value)).toList();
      fillers.add(
          own.size() == 1
              ? new Gapfill.Interpolated(own.getFirst())
              : new Gapfill.Carried(own.getFirst(), own.getLast(), skipsNulls(binder, call)));
    }
    RelNode filled =
        gapfill.fill(
            Algebra.project(binder.stage().input(), columns, binder.stage().variables()),
            groupBucket,
            fillers);
    for (int index = 0; index < calls.size(); index++) {
      groups.provide(calls.get(index), groups.lift(Rex.input(filled, columns.size() + index)));
    }
    return filled;
  }

  /// The value, and for `locf` the one that comes before the first group.
  private List<RexNode> values(ExpressionBinder binder, FunctionCall call) {
    List<@Nullable Expression> given = fillerArguments(call);
    Operand value = binder.whole(requireNonNull(given.getFirst()));
    Expression before = given.get(1);
    if (CallBinder.name(call).equals(CARRY)) {
      return context.coercions.unify(
          List.of(value, before == null ? new Operand.Null(call.at()) : binder.whole(before)),
          CARRY);
    }
    if (before != null || given.get(2) != null) {
      throw SqlError.unsupported("interpolate with prev or next").at(call.at());
    }
    TypeKind kind = value.kind();
    if (kind != null && TypeCategory.of(kind) != TypeCategory.NUMBER) {
      throw CallBinder.unresolved(INTERPOLATE, List.of(value), false, call.at());
    }
    return List.of(
        kind == null || kind == TypeKind.NUMERIC
            ? context.coercions.implicitly(value, SqlType.DOUBLE)
            : context.coercions.settle(value));
  }

  private boolean skipsNulls(ExpressionBinder binder, FunctionCall call) {
    Expression given = fillerArguments(call).get(2);
    Datum truth =
        given == null
            ? null
            : context
                .evaluate(binder.condition(given, CARRY), "treat_null_as_missing", given.at())
                .value();
    return truth != null && truth.asBoolean();
  }

  private static List<@Nullable Expression> fillerArguments(FunctionCall call) {
    String third = CallBinder.name(call).equals(CARRY) ? "treat_null_as_missing" : "next";
    List<@Nullable Expression> given =
        NamedArguments.arrange(call.arguments(), List.of("value", "prev", third));
    if (given == null || given.getFirst() == null) {
      throw SqlError.of(
              SqlState.UNDEFINED_FUNCTION,
              "%s takes value, and perhaps prev and %s",
              call.name(),
              third)
          .at(call.at());
    }
    return given;
  }
}
