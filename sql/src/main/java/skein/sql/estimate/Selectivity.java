package skein.sql.estimate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.sql.expression.Expressions;
import skein.sql.varying.Execution;

/// Estimates the share of rows that meet conditions.
///
/// @param columns the profile of each column, by id
/// @param constants tells the values of stand-ins
public record Selectivity(IntFunction<Profile> columns, Execution constants) {
  private static final double UNKNOWN_SHARE = 1.0 / 3;
  private static final double PATTERN_SHARE = 0.05;

  /// For a range that seems empty or has the highest values: statistics lag, and those of sums are
  /// guesses.
  private static final double LEAST_RANGE_SHARE = 0.001;

  /// The values that the bounds on one expression leave.
  private record Span(Profile profile, double low, double high) {
    Span intersect(Span other) {
      return new Span(profile, Math.max(low, other.low), Math.min(high, other.high));
    }

    double share() {
      double whole = profile.max() - profile.min() + step(profile);
      boolean isInside = low < high && high <= profile.max();
      return Math.clamp((high - low) / whole, isInside ? 0 : LEAST_RANGE_SHARE, 1)
          * (1 - profile.nullShare());
    }

    /// The room that each value takes, from itself upwards.
    static double step(Profile profile) {
      double width = profile.max() - profile.min();
      return width > 0 ? width / Math.max(profile.distinct() - 1, 1) : 1;
    }
  }

  public double of(List<Expr> conditions) {
    var spans = new LinkedHashMap<Expr, Span>();
    double share = 1;
    for (Expr condition : conditions) {
      Span span = condition instanceof Expr.Compare compare ? span(compare) : null;
      if (span != null) {
        spans.merge(condition.operands().getFirst(), span, Span::intersect);
      } else {
        share *= of(condition);
      }
    }
    for (Span span : spans.values()) {
      share *= span.share();
    }
    return share;
  }

  public double of(Expr condition) {
    return switch (condition) {
      case Expr.And(var operands) -> of(operands);
      case Expr.Or(var operands) ->
          1 - operands.stream().mapToDouble(arm -> 1 - of(arm)).reduce(1, (a, b) -> a * b);
      case Expr.Not(var operand) -> 1 - of(operand);
      case Expr.IsNull(var operand) -> profile(operand).nullShare();
      case Expr.In(var operand, var values) -> {
        Profile profile = profile(operand);
        yield Math.min(values.size() / profile.domain(), 1) * (1 - profile.nullShare());
      }
      case Expr.Compare compare -> ofComparison(compare);
      case Expr.Constant _ -> condition.equals(Expressions.TRUE) ? 1 : 0;
      case Expr.Coalesce(var operands, _) -> of(operands.getFirst());
      case Expr.Call call when isPatternMatch(call) ->
          call.function().startsWith("!") ? 1 - PATTERN_SHARE : PATTERN_SHARE;
      case Expr.Input _, Expr.Call _, Expr.Case _ -> UNKNOWN_SHARE;
    };
  }

  public Profile profile(Expr expression) {
    if (expression instanceof Expr.Input input) {
      return columns.apply(input.index());
    }
    if (expression instanceof Expr.Constant(var value, var type)) {
      double position = Profile.position(constants.resolveOrNull(value), type);
      return new Profile(1, 1, value == null ? 1 : 0, position, position);
    }
    Expr uncast = Expressions.castOperand(expression);
    if (uncast != null) {
      Profile profile = profile(uncast);
      return isNumber(uncast.type()) && isNumber(expression.type())
          ? profile
          : profile.withRange(Double.NaN, Double.NaN);
    }
    if (expression.type().kind() == TypeKind.BOOLEAN) {
      return Profile.of(2);
    }
    double distinct = 1;
    for (Expr operand : expression.operands()) {
      distinct = Math.max(distinct, profile(operand).distinct());
    }
    // Operators mostly keep values apart. Named functions mostly make buckets of them.
    boolean makesBuckets =
        expression instanceof Expr.Call call
            && FunctionCatalog.overload(call.function()).notation() == Notation.FUNCTION;
    return Profile.of(makesBuckets ? Math.sqrt(distinct) : distinct);
  }

  private double ofComparison(Expr.Compare compare) {
    return switch (compare.comparison()) {
      case EQUAL, NOT_DISTINCT -> equalShare(compare);
      case NOT_EQUAL -> 1 - equalShare(compare);
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> {
        Span span = span(compare);
        yield span == null ? UNKNOWN_SHARE : span.share();
      }
    };
  }

  private double equalShare(Expr.Compare compare) {
    Profile left = profile(compare.left());
    Profile right = profile(compare.right());
    double present = (1 - left.nullShare()) * (1 - right.nullShare());
    return present / Math.max(left.domain(), right.domain());
  }

  /// Null unless the comparison bounds a known range by a constant.
  private @Nullable Span span(Expr.Compare compare) {
    Comparison comparison = compare.comparison();
    if (comparison == Comparison.EQUAL
        || !(compare.right() instanceof Expr.Constant(var value, var type))) {
      return null;
    }
    double bound = Profile.position(constants.resolveOrNull(value), type);
    Profile profile = profile(compare.left());
    if (!Double.isFinite(bound) || !profile.hasRange()) {
      return null;
    }
    double step = Span.step(profile);
    double min = profile.min();
    double end = profile.max() + step;
    return switch (comparison) {
      case LESS -> new Span(profile, min, Math.min(bound, end));
      case LESS_OR_EQUAL -> new Span(profile, min, Math.min(bound + step, end));
      case GREATER -> new Span(profile, Math.max(bound + step, min), end);
      case GREATER_OR_EQUAL -> new Span(profile, Math.max(bound, min), end);
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> null;
    };
  }

  private static boolean isPatternMatch(Expr.Call call) {
    return call.function().startsWith("~") || call.function().startsWith("!~");
  }

  private static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind().isFloat() || type.kind() == TypeKind.NUMERIC;
  }
}
