package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Arithmetic on real and double precision. As in PostgreSQL, finite operands never give an
/// infinity, and a product or quotient never vanishes: both raise 22003.
public final class FloatFunctions {
  private FloatFunctions() {}

  /// @param isExplained whether the operands account for an infinite result
  static double checkOverflow(double result, boolean isExplained) {
    if (Double.isInfinite(result) && !isExplained) {
      throw outOfRange("overflow");
    }
    return result;
  }

  /// @param isExplained whether the operands account for a result of zero
  static double checkUnderflow(double result, boolean isExplained) {
    if (result == 0 && !isExplained) {
      throw outOfRange("underflow");
    }
    return result;
  }

  private static SqlError outOfRange(String way) {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: %s", way);
  }

  private static double checkFinite(double result, double left, double right) {
    return Double.isInfinite(result)
        ? checkOverflow(result, Double.isInfinite(left) || Double.isInfinite(right))
        : result;
  }

  /// Rounds to a real. Computing one operation in double precision first does not change the
  /// result.
  static double toReal(double value) {
    double rounded = (float) value;
    return checkUnderflow(checkOverflow(rounded, Double.isInfinite(value)), value == 0);
  }

  @SqlFunction(value = "double + double -> double", doc = "Adds.")
  public static double add(double left, double right) {
    return checkFinite(left + right, left, right);
  }

  @SqlFunction(value = "real + real -> real", doc = "Adds.")
  public static double addReal(double left, double right) {
    return toReal(left + right);
  }

  @SqlFunction(value = "double - double -> double", doc = "Subtracts.")
  public static double subtract(double left, double right) {
    return checkFinite(left - right, left, right);
  }

  @SqlFunction(value = "real - real -> real", doc = "Subtracts.")
  public static double subtractReal(double left, double right) {
    return toReal(left - right);
  }

  @SqlFunction(value = "double * double -> double", doc = "Multiplies.")
  public static double multiply(double left, double right) {
    double product = checkFinite(left * right, left, right);
    return product == 0 ? checkUnderflow(product, left == 0 || right == 0) : product;
  }

  @SqlFunction(value = "real * real -> real", doc = "Multiplies.")
  public static double multiplyReal(double left, double right) {
    return toReal(left * right);
  }

  @SqlFunction(value = "double / double -> double", doc = "Divides.")
  public static double divide(double dividend, double divisor) {
    if (divisor == 0 && !Double.isNaN(dividend)) {
      throw Errors.divisionByZero();
    }
    double quotient = checkFinite(dividend / divisor, dividend, divisor);
    return quotient == 0
        ? checkUnderflow(quotient, dividend == 0 || Double.isInfinite(divisor))
        : quotient;
  }

  @SqlFunction(value = "real / real -> real", doc = "Divides.")
  public static double divideReal(double dividend, double divisor) {
    return toReal(divide(dividend, divisor));
  }

  @SqlFunction(
      value = {"- real -> real", "- double -> double"},
      fails = NEVER,
      doc = "Negates.")
  public static double negate(double value) {
    return -value;
  }

  @SqlFunction(
      value = {"+ real -> real", "+ double -> double"},
      fails = NEVER,
      doc = "The value itself.")
  public static double plus(double value) {
    return value;
  }

  @SqlFunction(
      value = {
        "abs(real) -> real",
        "abs(double) -> double",
        "@ real -> real",
        "@ double -> double"
      },
      fails = NEVER,
      doc = "The absolute value.")
  public static double abs(double value) {
    return Math.abs(value);
  }

  @SqlFunction(value = "sign(double) -> double", fails = NEVER, doc = "-1, 0 or 1.")
  public static double sign(double value) {
    return value > 0 ? 1 : value < 0 ? -1 : 0;
  }

  @SqlFunction(
      value = "round(double) -> double",
      fails = NEVER,
      doc = "Rounds to a whole number, halves to the even one.")
  public static double round(double value) {
    return Math.rint(value);
  }

  @SqlFunction(value = "trunc(double) -> double", fails = NEVER, doc = "Rounds toward zero.")
  public static double truncate(double value) {
    return value < 0 ? Math.ceil(value) : Math.floor(value);
  }

  @SqlFunction(
      value = {"ceil(double) -> double", "ceiling(double) -> double"},
      fails = NEVER,
      doc = "Rounds up.")
  public static double ceiling(double value) {
    return Math.ceil(value);
  }

  @SqlFunction(value = "floor(double) -> double", fails = NEVER, doc = "Rounds down.")
  public static double floor(double value) {
    return Math.floor(value);
  }
}
