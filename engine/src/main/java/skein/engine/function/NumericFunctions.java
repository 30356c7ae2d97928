package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Failure.PAST_MAX_DIGITS;

import java.math.BigDecimal;
import java.math.RoundingMode;
import skein.core.type.SqlType;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;

/// Arithmetic on numerics. What analytic queries compute for every row has a narrow form.
public final class NumericFunctions {
  private NumericFunctions() {}

  /// From the sum of the factors' scales to that of the result, which is usually the same.
  public static final class Product extends Rescaling {
    public Product(CallSite site) {
      super(scale(site, 0) + scale(site, 1), site.resultType());
    }
  }

  @SqlFunction(
      value = "numeric + numeric -> numeric",
      rule = TypeRule.SUM,
      fails = PAST_MAX_DIGITS,
      doc = "Adds.")
  public static Int128 add(Int128 left, Int128 right) {
    return Decimals.add(left, right);
  }

  @Narrow("add")
  public static long addNarrow(long left, long right) {
    return Math.addExact(left, right);
  }

  @SqlFunction(
      value = "numeric - numeric -> numeric",
      rule = TypeRule.SUM,
      fails = PAST_MAX_DIGITS,
      doc = "Subtracts.")
  public static Int128 subtract(Int128 left, Int128 right) {
    return Decimals.subtract(left, right);
  }

  @Narrow("subtract")
  public static long subtractNarrow(long left, long right) {
    return Math.subtractExact(left, right);
  }

  @SqlFunction(
      value = "numeric * numeric -> numeric",
      rule = TypeRule.PRODUCT,
      fails = PAST_MAX_DIGITS,
      doc = "Multiplies.")
  public static Int128 multiply(Product product, Int128 left, Int128 right) {
    int droppedDigits = -product.addedDigits();
    return droppedDigits == 0
        ? Decimals.multiply(left, right)
        : Decimals.multiplyDivide(left, right, Decimals.powerOfTen(droppedDigits));
  }

  @Narrow("multiply")
  public static long multiplyNarrow(Product product, long left, long right) {
    long exact = Math.multiplyExact(left, right);
    return product.addedDigits() == 0 ? exact : product.apply(exact);
  }

  @SqlFunction(
      value = "numeric / numeric -> numeric",
      rule = TypeRule.QUOTIENT,
      doc = "Divides, to 16 decimals or as many as an operand has.")
  public static Int128 divide(CallSite site, Int128 dividend, Int128 divisor) {
    SqlType type = site.resultType();
    int shift = type.scale() - scale(site, 0) + scale(site, 1);
    if (shift <= SqlType.MAX_NUMERIC_DIGITS) {
      return Decimals.multiplyDivide(dividend, Decimals.powerOfTen(shift), nonZero(divisor));
    }
    BigDecimal by = nonZero(divisor).toBigDecimal(scale(site, 1));
    return Decimals.of(
        dividend.toBigDecimal(scale(site, 0)).divide(by, type.scale(), RoundingMode.HALF_UP), type);
  }

  @SqlFunction(
      value = "div(numeric, numeric) -> numeric",
      rule = TypeRule.WHOLE,
      doc = "Divides, rounding toward zero.")
  public static BigDecimal divideToWhole(BigDecimal dividend, BigDecimal divisor) {
    return dividend.divide(nonZero(divisor), 0, RoundingMode.DOWN);
  }

  @SqlFunction(
      value = {"numeric % numeric -> numeric", "mod(numeric, numeric) -> numeric"},
      rule = TypeRule.SUM,
      doc = "The remainder, with the sign of the dividend.")
  public static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
    return dividend.remainder(nonZero(divisor));
  }

  @Narrow("remainder")
  public static long remainderNarrow(long dividend, long divisor) {
    return IntegerFunctions.remainder(dividend, divisor);
  }

  @SqlFunction(
      value = "- numeric -> numeric",
      rule = TypeRule.SAME,
      fails = NEVER,
      doc = "Negates.")
  public static Int128 negate(Int128 value) {
    return Decimals.negate(value);
  }

  @Narrow("negate")
  public static long negateNarrow(long value) {
    return Math.negateExact(value);
  }

  @SqlFunction(
      value = "+ numeric -> numeric",
      rule = TypeRule.SAME,
      fails = NEVER,
      doc = "The value itself.")
  public static Int128 plus(Int128 value) {
    return value;
  }

  @SqlFunction(
      value = {"abs(numeric) -> numeric", "@ numeric -> numeric"},
      rule = TypeRule.SAME,
      fails = NEVER,
      doc = "The absolute value.")
  public static Int128 abs(Int128 value) {
    return Decimals.abs(value);
  }

  @Narrow("abs")
  public static long absNarrow(long value) {
    return Math.absExact(value);
  }

  @SqlFunction(
      value = "sign(numeric) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = NEVER,
      doc = "-1, 0 or 1.")
  public static Int128 sign(Int128 value) {
    return Int128.of(Decimals.signum(value));
  }

  @SqlFunction(
      value = "round(numeric) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = PAST_MAX_DIGITS,
      doc = "Rounds to a whole number, halves away from zero.")
  public static Int128 round(CallSite site, Int128 value) {
    return rounded(site, value, 0, RoundingMode.HALF_UP);
  }

  @SqlFunction(
      value = "round(numeric, integer) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = PAST_MAX_DIGITS,
      doc = "Rounds to so many decimals, or with a negative number to tens, hundreds and so on.")
  public static Int128 roundTo(CallSite site, Int128 value, long decimals) {
    return rounded(site, value, decimals, RoundingMode.HALF_UP);
  }

  @SqlFunction(
      value = "trunc(numeric) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = NEVER,
      doc = "Rounds toward zero.")
  public static Int128 truncate(CallSite site, Int128 value) {
    return rounded(site, value, 0, RoundingMode.DOWN);
  }

  @SqlFunction(
      value = "trunc(numeric, integer) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = PAST_MAX_DIGITS,
      doc = "Rounds toward zero, to so many decimals.")
  public static Int128 truncateTo(CallSite site, Int128 value, long decimals) {
    return rounded(site, value, decimals, RoundingMode.DOWN);
  }

  @SqlFunction(
      value = {"ceil(numeric) -> numeric", "ceiling(numeric) -> numeric"},
      rule = TypeRule.ROUNDED,
      fails = NEVER,
      doc = "Rounds up.")
  public static Int128 ceiling(CallSite site, Int128 value) {
    return rounded(site, value, 0, RoundingMode.CEILING);
  }

  @SqlFunction(
      value = "floor(numeric) -> numeric",
      rule = TypeRule.ROUNDED,
      fails = NEVER,
      doc = "Rounds down.")
  public static Int128 floor(CallSite site, Int128 value) {
    return rounded(site, value, 0, RoundingMode.FLOOR);
  }

  private static Int128 rounded(CallSite site, Int128 value, long decimals, RoundingMode rounding) {
    int scale = scale(site, 0);
    long dropped = Math.max(0, scale - decimals);
    if (dropped > SqlType.MAX_NUMERIC_DIGITS) {
      return Int128.of(0);
    }
    Int128 kept = Decimals.divide(value, Decimals.powerOfTen((int) dropped), rounding);
    return Decimals.rescale(kept, site.resultType().scale() - scale + (int) dropped);
  }

  private static int scale(CallSite site, int argument) {
    return site.argumentTypes().get(argument).scale();
  }

  private static Int128 nonZero(Int128 divisor) {
    if (Decimals.signum(divisor) == 0) {
      throw Errors.divisionByZero();
    }
    return divisor;
  }

  static BigDecimal nonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw Errors.divisionByZero();
    }
    return divisor;
  }

  @SqlFunction(
      value = "gcd(numeric, numeric) -> numeric",
      rule = TypeRule.SUM,
      fails = NEVER,
      doc = "The greatest common divisor.")
  public static Int128 gcd(Int128 left, Int128 right) {
    return Int128.of(left.toBigInteger().gcd(right.toBigInteger()));
  }

  @SqlFunction(
      value = "lcm(numeric, numeric) -> numeric",
      rule = TypeRule.MULTIPLE,
      doc = "The least common multiple.")
  public static Int128 lcm(Int128 left, Int128 right) {
    return Decimals.signum(left) == 0
        ? left
        : Decimals.abs(
            Decimals.multiply(Decimals.divide(left, gcd(left, right), RoundingMode.DOWN), right));
  }

  @SqlFunction(
      value = "scale(numeric) -> integer",
      fails = NEVER,
      doc = "The number of decimals in the value's text.")
  public static long scale(CallSite site, BigDecimal value) {
    return site.argumentTypes().getFirst().equals(SqlType.NUMERIC)
        ? minScale(value)
        : value.scale();
  }

  @SqlFunction(
      value = "min_scale(numeric) -> integer",
      fails = NEVER,
      doc = "The number of decimals without trailing zeros.")
  public static long minScale(BigDecimal value) {
    return Math.max(value.stripTrailingZeros().scale(), 0);
  }

  @SqlFunction(
      value = "trim_scale(numeric) -> numeric",
      doc = "As a bare `numeric`, whose text has no trailing zeros.")
  public static BigDecimal trimScale(BigDecimal value) {
    return value;
  }
}
