package skein.engine.function;

import static skein.core.type.SqlType.FREE_SCALE;
import static skein.core.type.SqlType.MAX_NUMERIC_DIGITS;

import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.decimal.Decimals;
import skein.engine.time.DateUnit;
import skein.engine.time.Extraction;

/// The precision and scale of numeric results. Scales are PostgreSQL's wherever that derives them
/// from the arguments' scales alone. Where it looks at the values, the result is *free*:
/// [SqlType#NUMERIC], and so is whatever is computed from a free value.
public final class NumericTypes {
  /// A product that might not fit keeps this many decimals, unless a factor has more.
  private static final int CROWDED_PRODUCT_SCALE = 20;

  private NumericTypes() {}

  /// The numeric that holds every value of an integer or numeric type, or else the free one.
  public static SqlType of(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> SqlType.numeric(5, 0);
      case INTEGER -> SqlType.numeric(10, 0);
      case BIGINT -> SqlType.numeric(19, 0);
      case NUMERIC -> type;
      default -> SqlType.NUMERIC;
    };
  }

  /// The type in which two numerics meet in a comparison, a CASE or a UNION.
  public static SqlType common(SqlType left, SqlType right) {
    int scale = Math.max(left.scale(), right.scale());
    return scale == FREE_SCALE && (isFree(left) || isFree(right))
        ? SqlType.NUMERIC
        : capped(Math.max(wholeDigits(left), wholeDigits(right)), scale);
  }

  static SqlType sum(SqlType left, SqlType right) {
    return withCarry(common(left, right));
  }

  static SqlType product(SqlType left, SqlType right) {
    int largerScale = Math.max(left.scale(), right.scale());
    if (largerScale == FREE_SCALE && (isFree(left) || isFree(right))) {
      return SqlType.NUMERIC;
    }
    int wholeDigits = wholeDigits(left) + wholeDigits(right);
    int maxScale =
        Math.max(MAX_NUMERIC_DIGITS - wholeDigits, Math.max(largerScale, CROWDED_PRODUCT_SCALE));
    return capped(wholeDigits, Math.min(left.scale() + right.scale(), maxScale));
  }

  static SqlType quotient(SqlType dividend, SqlType divisor) {
    int scale = Math.max(dividend.scale(), divisor.scale());
    return scale > FREE_SCALE ? SqlType.numeric(MAX_NUMERIC_DIGITS, scale) : SqlType.NUMERIC;
  }

  static SqlType rounded(SqlType type, long digits) {
    return capped(wholeDigits(type) + 1, Math.clamp(digits, 0, MAX_NUMERIC_DIGITS));
  }

  static SqlType extracted(String unitName, TypeKind source) {
    DateUnit unit = DateUnit.parse(unitName, source);
    return capped(unit == DateUnit.EPOCH ? 17 : 10, Extraction.scale(unit, source));
  }

  static SqlType withCarry(SqlType type) {
    return isFree(type) ? type : capped(wholeDigits(type) + 1, type.scale());
  }

  static SqlType withScale(SqlType type, int scale) {
    return type.scale() == scale ? type : capped(wholeDigits(type), scale);
  }

  static int wholeDigits(SqlType type) {
    return Decimals.digits(type) - type.scale();
  }

  private static boolean isFree(SqlType type) {
    return type.precision() == SqlType.UNLIMITED;
  }

  private static SqlType capped(int wholeDigits, int scale) {
    return SqlType.numeric(Math.clamp(wholeDigits + scale, 1, MAX_NUMERIC_DIGITS), scale);
  }
}
