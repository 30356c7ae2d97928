package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

import skein.core.type.TypeKind;

/// Arithmetic and bit operators on smallint, integer and bigint. The smaller types are computed in
/// 64 bits, where they cannot overflow, and then checked.
public final class IntegerFunctions {
  private static final String ADD = "Adds.";
  private static final String SUBTRACT = "Subtracts.";
  private static final String MULTIPLY = "Multiplies.";
  private static final String DIVIDE = "Divides, rounding toward zero.";
  private static final String NEGATE = "Negates.";
  private static final String ABS = "The absolute value.";
  private static final String SHIFT_LEFT = "Shifts the bits left.";
  private static final String SHIFT_RIGHT = "Shifts the bits right, keeping the sign.";
  private static final String GCD = "The greatest common divisor.";
  private static final String LCM = "The least common multiple.";

  private IntegerFunctions() {}

  static long checkSmallint(long value) {
    if (value != (short) value) {
      throw Errors.outOfRange(TypeKind.SMALLINT);
    }
    return value;
  }

  static long checkInteger(long value) {
    if (value != (int) value) {
      throw Errors.outOfRange(TypeKind.INTEGER);
    }
    return value;
  }

  @SqlFunction(value = "smallint + smallint -> smallint", doc = ADD)
  public static long addSmallint(long left, long right) {
    return checkSmallint(left + right);
  }

  @SqlFunction(value = "integer + integer -> integer", doc = ADD)
  public static long addInteger(long left, long right) {
    return checkInteger(left + right);
  }

  @SqlFunction(value = "bigint + bigint -> bigint", doc = ADD)
  public static long addBigint(long left, long right) {
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0) {
      throw Errors.outOfRange(TypeKind.BIGINT);
    }
    return sum;
  }

  @SqlFunction(value = "smallint - smallint -> smallint", doc = SUBTRACT)
  public static long subtractSmallint(long left, long right) {
    return checkSmallint(left - right);
  }

  @SqlFunction(value = "integer - integer -> integer", doc = SUBTRACT)
  public static long subtractInteger(long left, long right) {
    return checkInteger(left - right);
  }

  @SqlFunction(value = "bigint - bigint -> bigint", doc = SUBTRACT)
  public static long subtractBigint(long left, long right) {
    long difference = left - right;
    if (((left ^ right) & (left ^ difference)) < 0) {
      throw Errors.outOfRange(TypeKind.BIGINT);
    }
    return difference;
  }

  @SqlFunction(value = "smallint * smallint -> smallint", doc = MULTIPLY)
  public static long multiplySmallint(long left, long right) {
    return checkSmallint(left * right);
  }

  @SqlFunction(value = "integer * integer -> integer", doc = MULTIPLY)
  public static long multiplyInteger(long left, long right) {
    return checkInteger(left * right);
  }

  @SqlFunction(value = "bigint * bigint -> bigint", doc = MULTIPLY)
  public static long multiplyBigint(long left, long right) {
    long product = left * right;
    if (Math.multiplyHigh(left, right) != product >> 63) {
      throw Errors.outOfRange(TypeKind.BIGINT);
    }
    return product;
  }

  @SqlFunction(value = "smallint / smallint -> smallint", doc = DIVIDE)
  public static long divideSmallint(long dividend, long divisor) {
    return checkSmallint(dividend / nonZero(divisor));
  }

  @SqlFunction(value = "integer / integer -> integer", doc = DIVIDE)
  public static long divideInteger(long dividend, long divisor) {
    return checkInteger(dividend / nonZero(divisor));
  }

  @SqlFunction(value = "bigint / bigint -> bigint", doc = DIVIDE)
  public static long divideBigint(long dividend, long divisor) {
    return divisor == -1 ? negateBigint(dividend) : dividend / nonZero(divisor);
  }

  @SqlFunction(
      value = {
        "smallint % smallint -> smallint",
        "integer % integer -> integer",
        "bigint % bigint -> bigint",
        "mod(smallint, smallint) -> smallint",
        "mod(integer, integer) -> integer",
        "mod(bigint, bigint) -> bigint"
      },
      doc = "The remainder, with the sign of the dividend.")
  public static long remainder(long dividend, long divisor) {
    return dividend % nonZero(divisor);
  }

  @SqlFunction(value = "- smallint -> smallint", doc = NEGATE)
  public static long negateSmallint(long value) {
    return checkSmallint(-value);
  }

  @SqlFunction(value = "- integer -> integer", doc = NEGATE)
  public static long negateInteger(long value) {
    return checkInteger(-value);
  }

  @SqlFunction(value = "- bigint -> bigint", doc = NEGATE)
  public static long negateBigint(long value) {
    return subtractBigint(0, value);
  }

  @SqlFunction(
      value = {"+ smallint -> smallint", "+ integer -> integer", "+ bigint -> bigint"},
      fails = NEVER,
      doc = "The value itself.")
  public static long plus(long value) {
    return value;
  }

  @SqlFunction(
      value = {"abs(smallint) -> smallint", "@ smallint -> smallint"},
      doc = ABS)
  public static long absSmallint(long value) {
    return checkSmallint(Math.abs(value));
  }

  @SqlFunction(
      value = {"abs(integer) -> integer", "@ integer -> integer"},
      doc = ABS)
  public static long absInteger(long value) {
    return checkInteger(Math.abs(value));
  }

  @SqlFunction(
      value = {"abs(bigint) -> bigint", "@ bigint -> bigint"},
      doc = ABS)
  public static long absBigint(long value) {
    return value < 0 ? negateBigint(value) : value;
  }

  @SqlFunction(value = "gcd(integer, integer) -> integer", doc = GCD)
  public static long gcdInteger(long left, long right) {
    return checkInteger(gcdBigint(left, right));
  }

  @SqlFunction(value = "gcd(bigint, bigint) -> bigint", doc = GCD)
  public static long gcdBigint(long left, long right) {
    return right == 0 ? absBigint(left) : gcdBigint(right, left % right);
  }

  @SqlFunction(value = "lcm(integer, integer) -> integer", doc = LCM)
  public static long lcmInteger(long left, long right) {
    return checkInteger(lcmBigint(left, right));
  }

  @SqlFunction(value = "lcm(bigint, bigint) -> bigint", doc = LCM)
  public static long lcmBigint(long left, long right) {
    return left == 0 || right == 0
        ? 0
        : absBigint(multiplyBigint(left / gcdBigint(left, right), right));
  }

  @SqlFunction(
      value = {
        "smallint & smallint -> smallint",
        "integer & integer -> integer",
        "bigint & bigint -> bigint"
      },
      fails = NEVER,
      doc = "Bitwise and.")
  public static long and(long left, long right) {
    return left & right;
  }

  @SqlFunction(
      value = {
        "smallint | smallint -> smallint",
        "integer | integer -> integer",
        "bigint | bigint -> bigint"
      },
      fails = NEVER,
      doc = "Bitwise or.")
  public static long or(long left, long right) {
    return left | right;
  }

  @SqlFunction(
      value = {
        "smallint # smallint -> smallint",
        "integer # integer -> integer",
        "bigint # bigint -> bigint"
      },
      fails = NEVER,
      doc = "Bitwise exclusive or.")
  public static long xor(long left, long right) {
    return left ^ right;
  }

  @SqlFunction(
      value = {"~ smallint -> smallint", "~ integer -> integer", "~ bigint -> bigint"},
      fails = NEVER,
      doc = "Bitwise not.")
  public static long not(long value) {
    return ~value;
  }

  @SqlFunction(value = "smallint << integer -> smallint", fails = NEVER, doc = SHIFT_LEFT)
  public static long shiftLeftSmallint(long value, long bits) {
    return (short) ((int) value << (int) bits);
  }

  @SqlFunction(value = "integer << integer -> integer", fails = NEVER, doc = SHIFT_LEFT)
  public static long shiftLeftInteger(long value, long bits) {
    int shifted = (int) value << (int) bits;
    return shifted;
  }

  @SqlFunction(value = "bigint << integer -> bigint", fails = NEVER, doc = SHIFT_LEFT)
  public static long shiftLeftBigint(long value, long bits) {
    return value << bits;
  }

  @SqlFunction(
      value = {"smallint >> integer -> smallint", "integer >> integer -> integer"},
      fails = NEVER,
      doc = SHIFT_RIGHT)
  public static long shiftRightInteger(long value, long bits) {
    return value >> (bits & 31);
  }

  @SqlFunction(value = "bigint >> integer -> bigint", fails = NEVER, doc = SHIFT_RIGHT)
  public static long shiftRightBigint(long value, long bits) {
    return value >> bits;
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw Errors.divisionByZero();
    }
    return divisor;
  }
}
