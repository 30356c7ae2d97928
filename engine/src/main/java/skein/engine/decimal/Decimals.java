package skein.engine.decimal;

import static skein.core.type.SqlType.MAX_NUMERIC_DIGITS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Int128;

/// Arithmetic on unscaled values of up to 38 digits. A longer result raises 22003.
public final class Decimals {
  /// The most digits that always fit a long.
  public static final int LONG_DIGITS = 18;

  private static final Int128[] POWERS_OF_TEN = new Int128[MAX_NUMERIC_DIGITS + 1];
  private static final long[] LONG_POWERS_OF_TEN = new long[LONG_DIGITS + 1];
  private static final long LOW_HALF = 0xffff_ffffL;

  static {
    Arrays.setAll(POWERS_OF_TEN, exponent -> Int128.of(BigInteger.TEN.pow(exponent)));
    Arrays.setAll(LONG_POWERS_OF_TEN, exponent -> POWERS_OF_TEN[exponent].low());
  }

  /// A value whose high word is nearer to zero than this has at most 38 digits.
  private static final long SAFE_HIGH = POWERS_OF_TEN[MAX_NUMERIC_DIGITS].high();

  private Decimals() {}

  public static Int128 powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  public static long longPowerOfTen(int exponent) {
    return LONG_POWERS_OF_TEN[exponent];
  }

  public static Int128 add(Int128 left, Int128 right) {
    long low = left.low() + right.low();
    long carry = Long.compareUnsigned(low, left.low()) < 0 ? 1 : 0;
    // A sum that wraps past 128 bits lands beyond 38 digits on the other side, so it is caught too.
    return checked(left.high() + right.high() + carry, low);
  }

  public static Int128 subtract(Int128 left, Int128 right) {
    return add(left, negate(right));
  }

  public static Int128 negate(Int128 value) {
    return new Int128(~value.high() + (value.low() == 0 ? 1 : 0), -value.low());
  }

  public static Int128 abs(Int128 value) {
    return value.high() < 0 ? negate(value) : value;
  }

  public static int signum(Int128 value) {
    return value.high() < 0 ? -1 : (value.high() | value.low()) == 0 ? 0 : 1;
  }

  public static Int128 multiply(Int128 left, Int128 right) {
    if (left.fitsLong() && right.fitsLong()) {
      return new Int128(Math.multiplyHigh(left.low(), right.low()), left.low() * right.low());
    }
    if (productFits(left, right)) {
      return wrappingMultiply(left, right);
    }
    return of(left.toBigInteger().multiply(right.toBigInteger()));
  }

  /// `left * right / divisor`, rounded half away from zero. The product may have any length.
  public static Int128 multiplyDivide(Int128 left, Int128 right, Int128 divisor) {
    if (productFits(left, right)) {
      return divide(wrappingMultiply(left, right), divisor, RoundingMode.HALF_UP);
    }
    BigDecimal product = left.toBigDecimal(0).multiply(right.toBigDecimal(0));
    return of(product.divide(divisor.toBigDecimal(0), RoundingMode.HALF_UP).unscaledValue());
  }

  /// @param divisor not zero
  /// @param rounding HALF_UP, DOWN, FLOOR or CEILING
  public static Int128 divide(Int128 dividend, Int128 divisor, RoundingMode rounding) {
    Int128 by = abs(divisor);
    if (!by.fitsLong()) {
      return of(dividend.toBigDecimal(0).divide(divisor.toBigDecimal(0), rounding).unscaledValue());
    }
    Int128 magnitude = abs(dividend);
    long high = magnitude.high() / by.low();
    long low = divideUnsigned(magnitude.high() % by.low(), magnitude.low(), by.low());
    long remainder = magnitude.low() - low * by.low();
    boolean isNegative = (dividend.high() ^ divisor.high()) < 0;
    if (roundsAway(remainder, by.low(), isNegative, rounding) && ++low == 0) {
      high++;
    }
    var quotient = new Int128(high, low);
    return isNegative ? negate(quotient) : quotient;
  }

  /// @param divisor above zero
  /// @param rounding HALF_UP, DOWN, FLOOR or CEILING
  public static long divide(long dividend, long divisor, RoundingMode rounding) {
    long quotient = dividend / divisor;
    long remainder = Math.abs(dividend - quotient * divisor);
    return roundsAway(remainder, divisor, dividend < 0, rounding)
        ? quotient + Long.signum(dividend)
        : quotient;
  }

  /// The value with `digits` more decimals, or with fewer, rounding half away from zero.
  public static Int128 rescale(Int128 value, int digits) {
    if (digits == 0) {
      return value;
    }
    return digits > 0
        ? multiply(value, powerOfTen(digits))
        : divide(value, powerOfTen(-digits), RoundingMode.HALF_UP);
  }

  /// The value, if it has no more digits than `type` allows.
  @CanIgnoreReturnValue
  public static Int128 checkPrecision(Int128 value, SqlType type) {
    if (!hasAtMost(value, digits(type))) {
      throw overflow(type);
    }
    return value;
  }

  /// The unscaled value of `value`, rounded to `type` and checked against it.
  public static Int128 of(BigDecimal value, SqlType type) {
    // Comparing exponents first keeps 1e999999999 from being written out.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -type.scale()) {
      return Int128.of(0);
    }
    if (wholeDigits + type.scale() > digits(type)) {
      throw overflow(type);
    }
    BigInteger unscaled = value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    return checkPrecision(Int128.of(unscaled), type);
  }

  /// The most digits that a value of a numeric type has.
  public static int digits(SqlType type) {
    return type.precision() == SqlType.UNLIMITED ? MAX_NUMERIC_DIGITS : type.precision();
  }

  /// The double nearest to the value.
  public static double toDouble(Int128 unscaled, int scale) {
    return unscaled.fitsLong()
        ? toDouble(unscaled.low(), scale)
        : unscaled.toBigDecimal(scale).doubleValue();
  }

  public static double toDouble(long unscaled, int scale) {
    // One division of two exact doubles rounds correctly.
    boolean isExact = unscaled > -(1L << 53) && unscaled < 1L << 53 && scale <= LONG_DIGITS;
    return isExact
        ? unscaled / (double) longPowerOfTen(scale)
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  private static boolean roundsAway(
      long remainder, long divisor, boolean isNegative, RoundingMode rounding) {
    if (rounding == RoundingMode.HALF_UP) {
      return remainder >= divisor - remainder;
    }
    return remainder != 0 && rounding == (isNegative ? RoundingMode.FLOOR : RoundingMode.CEILING);
  }

  /// Divides 128 bits by 63, given that `high < divisor`: long division in base 2^32.
  private static long divideUnsigned(long high, long low, long divisor) {
    if (high == 0) {
      return Long.divideUnsigned(low, divisor);
    }
    int shift = Long.numberOfLeadingZeros(divisor);
    long by = divisor << shift;
    long top = high << shift | low >>> (Long.SIZE - shift);
    long bottom = low << shift;
    long first = quotientDigit(top, bottom >>> 32, by);
    long rest = (top << 32 | bottom >>> 32) - first * by;
    return first << 32 | quotientDigit(rest, bottom & LOW_HALF, by);
  }

  /// `(top * 2^32 + next) / divisor`, for a divisor above `top` whose highest bit is set. The guess
  /// from the divisor's upper half is at most 2 too large (Knuth's algorithm D).
  private static long quotientDigit(long top, long next, long divisor) {
    long upper = divisor >>> 32;
    long digit = Long.divideUnsigned(top, upper);
    long rest = top - digit * upper;
    while (rest <= LOW_HALF
        && (digit > LOW_HALF
            || Long.compareUnsigned(digit * (divisor & LOW_HALF), rest << 32 | next) > 0)) {
      digit--;
      rest += upper;
    }
    return digit;
  }

  /// Whether the product surely has at most 126 bits, and so at most 38 digits.
  private static boolean productFits(Int128 left, Int128 right) {
    return bitLength(left) + bitLength(right) <= 126;
  }

  private static int bitLength(Int128 value) {
    long sign = value.high() >> 63;
    return value.high() == sign
        ? Long.SIZE - Long.numberOfLeadingZeros(value.low() ^ sign)
        : 2 * Long.SIZE - Long.numberOfLeadingZeros(value.high() ^ sign);
  }

  private static Int128 wrappingMultiply(Int128 left, Int128 right) {
    long high =
        Math.unsignedMultiplyHigh(left.low(), right.low())
            + left.high() * right.low()
            + left.low() * right.high();
    return new Int128(high, left.low() * right.low());
  }

  private static Int128 of(BigInteger value) {
    if (value.bitLength() > 127) {
      throw tooManyDigits();
    }
    return checked(value.shiftRight(Long.SIZE).longValue(), value.longValue());
  }

  private static Int128 checked(long high, long low) {
    if ((high >= SAFE_HIGH || high <= -SAFE_HIGH)
        && !hasAtMost(new Int128(high, low), MAX_NUMERIC_DIGITS)) {
      throw tooManyDigits();
    }
    return new Int128(high, low);
  }

  private static boolean hasAtMost(Int128 value, int digits) {
    Int128 magnitude = abs(value);
    return magnitude.high() >= 0 && magnitude.compareTo(powerOfTen(digits)) < 0;
  }

  private static SqlError tooManyDigits() {
    return SqlError.of(
            SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
            "numeric value needs more than %d digits",
            MAX_NUMERIC_DIGITS)
        .hint("Round an operand to fewer decimals, or cast it to double precision.");
  }

  private static SqlError overflow(SqlType type) {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow")
        .hint(
            "A value of type %s must round to an absolute value less than 10^%d.",
            type, digits(type) - type.scale());
  }
}
