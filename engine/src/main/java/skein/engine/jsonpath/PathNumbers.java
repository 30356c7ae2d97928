package skein.engine.jsonpath;

import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.engine.json.JsonbParser;
import skein.engine.jsonpath.PathNode.ItemMethod;

/// Computes with the numbers in a path, to the scales of PostgreSQL's numeric.
final class PathNumbers {
  private static final int QUOTIENT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  /// PostgreSQL holds digits in groups of this many, which shows in the scale of a quotient.
  private static final int GROUP_DIGITS = 4;

  private static final MathContext DOUBLE_DIGITS = new MathContext(15);

  private PathNumbers() {}

  static Bytes compute(char operator, BigDecimal left, BigDecimal right) {
    if ((operator == '/' || operator == '%') && right.signum() == 0) {
      throw new PathFailure(SqlState.DIVISION_BY_ZERO, "division by zero");
    }
    int scale = Math.max(left.scale(), right.scale());
    return JsonbParser.number(
        switch (operator) {
          case '+' -> left.add(right);
          case '-' -> left.subtract(right);
          case '*' -> left.multiply(right);
          case '%' -> left.remainder(right).setScale(scale, RoundingMode.UNNECESSARY);
          default ->
              left.divide(
                  right,
                  Math.min(Math.max(scale, quotientScale(left, right)), MAX_QUOTIENT_SCALE),
                  RoundingMode.HALF_UP);
        });
  }

  private static int quotientScale(BigDecimal dividend, BigDecimal divisor) {
    int weight =
        weight(dividend) - weight(divisor) - (firstGroup(dividend) <= firstGroup(divisor) ? 1 : 0);
    return QUOTIENT_DIGITS - weight * GROUP_DIGITS;
  }

  private static int weight(BigDecimal value) {
    return value.signum() == 0
        ? 0
        : Math.floorDiv(value.precision() - value.scale() - 1, GROUP_DIGITS);
  }

  private static int firstGroup(BigDecimal value) {
    return value.abs().movePointLeft(weight(value) * GROUP_DIGITS).intValue();
  }

  /// Applies `double`, `ceiling`, `floor` or `abs`.
  static Bytes apply(ItemMethod method, Bytes item) {
    JsonType type = Jsonb.type(item);
    if (method == ItemMethod.DOUBLE && (type == JsonType.STRING || type == JsonType.NUMBER)) {
      Double value = Doubles.tryParse(Jsonb.text(item).toString().strip());
      if (value == null || !Double.isFinite(value)) {
        throw notNumeric(method, "a valid double precision number");
      }
      return type == JsonType.NUMBER
          ? item
          : Jsonb.of(new BigDecimal(value, DOUBLE_DIGITS).stripTrailingZeros());
    }
    if (type != JsonType.NUMBER) {
      throw notNumeric(
          method, method == ItemMethod.DOUBLE ? "a string or numeric value" : "a numeric value");
    }
    BigDecimal number = Jsonb.decimal(item);
    return Jsonb.of(
        switch (method) {
          case CEILING -> number.setScale(0, RoundingMode.CEILING);
          case FLOOR -> number.setScale(0, RoundingMode.FLOOR);
          default -> number.abs();
        });
  }

  private static PathFailure notNumeric(ItemMethod method, String wanted) {
    return new PathFailure(
        SqlState.NON_NUMERIC_SQL_JSON_ITEM,
        "jsonpath item method ." + method + "() can only be applied to " + wanted);
  }
}
