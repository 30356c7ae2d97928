package skein.engine.function;

import static skein.engine.decimal.DecimalMath.PRECISION;
import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.FloatFunctions.checkOverflow;
import static skein.engine.function.FloatFunctions.checkUnderflow;

import java.math.BigDecimal;
import java.math.RoundingMode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Int128;
import skein.engine.decimal.DecimalMath;
import skein.engine.decimal.Decimals;

/// Roots, powers, logarithms and trigonometry. [StrictMath] gives every segment the same bits,
/// whatever its processor, which grouping and joining on a result rely on.
public final class MathFunctions {
  private static final String SQRT = "The square root.";
  private static final String POWER = "The first to the power of the second.";
  private static final String EXP = "e to the power.";
  private static final String LN = "The natural logarithm.";
  private static final String LOG = "The logarithm to base 10.";
  private static final String BUCKET =
      "`width_bucket(value, low, high, count)`: which of `count` equal buckets holds the value; 0 or `count + 1` outside them.";
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  /// Whole exponents up to this are computed by multiplying.
  private static final BigDecimal MAX_WHOLE_EXPONENT = BigDecimal.valueOf(1000);

  /// Above this, adding 1 to a double's square changes nothing.
  private static final double SQUARE_HIDES_ONE = 0x1p28;

  private MathFunctions() {}

  @SqlFunction(
      value = {"sqrt(double) -> double", "|/ double -> double"},
      doc = SQRT)
  public static double sqrt(double value) {
    requireRoot(value < 0);
    return Math.sqrt(value);
  }

  @SqlFunction(value = "sqrt(numeric) -> numeric", doc = SQRT)
  public static BigDecimal sqrtNumeric(BigDecimal value) {
    requireRoot(value.signum() < 0);
    return value.sqrt(PRECISION);
  }

  private static void requireRoot(boolean isNegative) {
    if (isNegative) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
          "cannot take square root of a negative number");
    }
  }

  @SqlFunction(
      value = {"cbrt(double) -> double", "||/ double -> double"},
      fails = NEVER,
      doc = "The cube root.")
  public static double cbrt(double value) {
    return StrictMath.cbrt(value);
  }

  @SqlFunction(
      value = {
        "power(double, double) -> double",
        "pow(double, double) -> double",
        "double ^ double -> double"
      },
      doc = POWER)
  public static double power(double base, double exponent) {
    if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
      return 1;
    }
    requirePower(base == 0 && exponent < 0, base < 0 && Math.floor(exponent) < exponent);
    boolean isFromInfinity = Double.isInfinite(base) || Double.isInfinite(exponent);
    return checkUnderflow(
        checkOverflow(StrictMath.pow(base, exponent), isFromInfinity), base == 0 || isFromInfinity);
  }

  @SqlFunction(
      value = {
        "power(numeric, numeric) -> numeric",
        "pow(numeric, numeric) -> numeric",
        "numeric ^ numeric -> numeric"
      },
      doc = POWER)
  public static BigDecimal powerNumeric(BigDecimal base, BigDecimal exponent) {
    boolean isWhole = exponent.remainder(BigDecimal.ONE).signum() == 0;
    requirePower(base.signum() == 0 && exponent.signum() < 0, base.signum() < 0 && !isWhole);
    if (isWhole && exponent.abs().compareTo(MAX_WHOLE_EXPONENT) <= 0) {
      return base.pow(exponent.intValue(), PRECISION);
    }
    if (base.signum() == 0) {
      return base;
    }
    BigDecimal magnitude = DecimalMath.exp(DecimalMath.ln(base.abs()).multiply(exponent));
    return (base.signum() < 0 && exponent.toBigInteger().testBit(0))
        ? magnitude.negate()
        : magnitude;
  }

  private static void requirePower(boolean dividesByZero, boolean isComplex) {
    if (dividesByZero || isComplex) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
          "%s",
          dividesByZero
              ? "zero raised to a negative power is undefined"
              : "a negative number raised to a non-integer power yields a complex result");
    }
  }

  @SqlFunction(value = "exp(double) -> double", doc = EXP)
  public static double exp(double exponent) {
    boolean isInfinite = Double.isInfinite(exponent);
    return exponent == 1
        ? Math.E
        : checkUnderflow(checkOverflow(StrictMath.exp(exponent), isInfinite), isInfinite);
  }

  @SqlFunction(value = "exp(numeric) -> numeric", doc = EXP)
  public static BigDecimal expNumeric(BigDecimal exponent) {
    return DecimalMath.exp(exponent);
  }

  @SqlFunction(value = "ln(double) -> double", doc = LN)
  public static double ln(double value) {
    requireLogarithm(value);
    return StrictMath.log(value);
  }

  @SqlFunction(value = "ln(numeric) -> numeric", doc = LN)
  public static BigDecimal lnNumeric(BigDecimal value) {
    requireLogarithm(value.signum());
    return DecimalMath.ln(value);
  }

  @SqlFunction(
      value = {"log(double) -> double", "log10(double) -> double"},
      doc = LOG)
  public static double log10(double value) {
    requireLogarithm(value);
    return StrictMath.log10(value);
  }

  @SqlFunction(
      value = {"log(numeric) -> numeric", "log10(numeric) -> numeric"},
      doc = LOG)
  public static BigDecimal log10Numeric(BigDecimal value) {
    return log(BigDecimal.TEN, value);
  }

  @SqlFunction(
      value = "log(numeric, numeric) -> numeric",
      doc = "The logarithm of the second to the base of the first.")
  public static BigDecimal log(BigDecimal base, BigDecimal value) {
    return lnNumeric(value).divide(NumericFunctions.nonZero(lnNumeric(base)), PRECISION);
  }

  private static void requireLogarithm(double value) {
    if (value <= 0) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_LOGARITHM,
          "cannot take logarithm of %s",
          value == 0 ? "zero" : "a negative number");
    }
  }

  @SqlFunction(
      value = "factorial(bigint) -> numeric",
      rule = TypeRule.WHOLE,
      doc = "The product of the numbers from 1 to the argument, which is at most 33.")
  public static Int128 factorial(long number) {
    if (number < 0) {
      throw SqlError.of(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "factorial of a negative number is undefined");
    }
    Int128 product = Int128.of(1);
    for (long factor = 2; factor <= number; factor++) {
      product = Decimals.multiply(product, Int128.of(factor));
    }
    return product;
  }

  @SqlFunction(value = "width_bucket(numeric, numeric, numeric, integer) -> integer", doc = BUCKET)
  public static long bucketOfNumeric(
      BigDecimal value, BigDecimal low, BigDecimal high, long count) {
    BigDecimal width = high.subtract(low);
    requireBuckets(count, width.signum() != 0);
    BigDecimal buckets = BigDecimal.valueOf(count);
    BigDecimal before = value.subtract(low).multiply(buckets).divide(width, 0, RoundingMode.FLOOR);
    return IntegerFunctions.checkInteger(
        before.min(buckets).max(BigDecimal.ONE.negate()).longValue() + 1);
  }

  @SqlFunction(value = "width_bucket(double, double, double, integer) -> integer", doc = BUCKET)
  public static long bucket(double value, double low, double high, long count) {
    requireBuckets(
        count,
        low != high && Double.isFinite(low) && Double.isFinite(high) && !Double.isNaN(value));
    if (low < high ? value < low : value > low) {
      return 0;
    }
    if (low < high ? value >= high : value <= high) {
      return IntegerFunctions.checkInteger(count + 1);
    }
    // Halving keeps the differences finite.
    return Math.min((long) (count * ((value / 2 - low / 2) / (high / 2 - low / 2))) + 1, count);
  }

  private static void requireBuckets(long count, boolean hasRange) {
    if (count <= 0 || !hasRange) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION,
          "%s",
          count <= 0
              ? "count must be greater than zero"
              : "the bounds must be finite and differ, and the value must be a number");
    }
  }

  @SqlFunction(value = "pi() -> double", fails = NEVER, doc = "The constant.")
  public static double pi() {
    return Math.PI;
  }

  @SqlFunction(value = "degrees(double) -> double", doc = "Converts radians to degrees.")
  public static double degrees(double radians) {
    return FloatFunctions.divide(radians, RADIANS_PER_DEGREE);
  }

  @SqlFunction(value = "radians(double) -> double", doc = "Converts degrees to radians.")
  public static double radians(double degrees) {
    return FloatFunctions.multiply(degrees, RADIANS_PER_DEGREE);
  }

  @SqlFunction(value = "sin(double) -> double", doc = "The sine.")
  public static double sin(double angle) {
    return inDomain(angle, StrictMath.sin(angle));
  }

  @SqlFunction(value = "cos(double) -> double", doc = "The cosine.")
  public static double cos(double angle) {
    return inDomain(angle, StrictMath.cos(angle));
  }

  @SqlFunction(value = "tan(double) -> double", doc = "The tangent.")
  public static double tan(double angle) {
    return inDomain(angle, StrictMath.tan(angle));
  }

  @SqlFunction(value = "cot(double) -> double", doc = "The cotangent.")
  public static double cot(double angle) {
    return 1 / tan(angle);
  }

  @SqlFunction(value = "asin(double) -> double", doc = "The inverse sine.")
  public static double asin(double value) {
    return inDomain(value, StrictMath.asin(value));
  }

  @SqlFunction(value = "acos(double) -> double", doc = "The inverse cosine.")
  public static double acos(double value) {
    return inDomain(value, StrictMath.acos(value));
  }

  @SqlFunction(value = "atan(double) -> double", fails = NEVER, doc = "The inverse tangent.")
  public static double atan(double value) {
    return StrictMath.atan(value);
  }

  @SqlFunction(
      value = "atan2(double, double) -> double",
      fails = NEVER,
      doc = "`atan2(y, x)`: the angle of a point.")
  public static double atan2(double y, double x) {
    return StrictMath.atan2(y, x);
  }

  @SqlFunction(value = "sinh(double) -> double", fails = NEVER, doc = "The hyperbolic sine.")
  public static double sinh(double value) {
    return StrictMath.sinh(value);
  }

  @SqlFunction(value = "cosh(double) -> double", fails = NEVER, doc = "The hyperbolic cosine.")
  public static double cosh(double value) {
    return StrictMath.cosh(value);
  }

  @SqlFunction(value = "tanh(double) -> double", fails = NEVER, doc = "The hyperbolic tangent.")
  public static double tanh(double value) {
    return StrictMath.tanh(value);
  }

  @SqlFunction(
      value = "asinh(double) -> double",
      fails = NEVER,
      doc = "The inverse hyperbolic sine.")
  public static double asinh(double value) {
    double size = Math.abs(value);
    return Math.copySign(
        size > SQUARE_HIDES_ONE
            ? StrictMath.log(size) + StrictMath.log(2)
            : StrictMath.log1p(size + size * size / (1 + Math.sqrt(1 + size * size))),
        value);
  }

  @SqlFunction(value = "acosh(double) -> double", doc = "The inverse hyperbolic cosine.")
  public static double acosh(double value) {
    double excess = inDomain(value, value < 1 ? Double.NaN : value - 1);
    return value > SQUARE_HIDES_ONE
        ? asinh(value)
        : StrictMath.log1p(excess + Math.sqrt(2 * excess + excess * excess));
  }

  @SqlFunction(value = "atanh(double) -> double", doc = "The inverse hyperbolic tangent.")
  public static double atanh(double value) {
    double size = Math.abs(value);
    return inDomain(value, Math.copySign(StrictMath.log1p(2 * size / (1 - size)) / 2, value));
  }

  static double inDomain(double argument, double result) {
    if (Double.isNaN(result) && !Double.isNaN(argument)) {
      throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
    }
    return result;
  }
}
