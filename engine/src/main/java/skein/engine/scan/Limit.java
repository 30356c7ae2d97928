package skein.engine.scan;

import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.value.Datum;

/// A comparison of a column with a constant that is not NULL, with the column on the left.
record Limit(Expr.Input column, Expr.Comparison comparison, Datum value) {
  static @Nullable Limit of(Expr condition) {
    return switch (condition) {
      case Expr.Compare(var comparison, Expr.Input column, Expr.Constant(Datum value, _))
          when value != null ->
          new Limit(column, comparison, value);
      case Expr.Compare(var comparison, Expr.Constant(Datum value, _), Expr.Input column)
          when value != null ->
          new Limit(column, mirror(comparison), value);
      default -> null;
    };
  }

  private static Expr.Comparison mirror(Expr.Comparison comparison) {
    return switch (comparison) {
      case LESS -> Expr.Comparison.GREATER;
      case LESS_OR_EQUAL -> Expr.Comparison.GREATER_OR_EQUAL;
      case GREATER -> Expr.Comparison.LESS;
      case GREATER_OR_EQUAL -> Expr.Comparison.LESS_OR_EQUAL;
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> comparison;
    };
  }

  /// Whether it holds for a value that is below (-1), at (0) or above (1) the constant.
  boolean holdsFor(int sign) {
    return comparison.holdsFor(sign);
  }
}
