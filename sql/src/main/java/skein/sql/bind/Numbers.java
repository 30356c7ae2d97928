package skein.sql.bind;

import static skein.core.type.SqlType.MAX_NUMERIC_DIGITS;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.sql.varying.Varying;

/// The types and values of exact numbers that are known while binding.
final class Numbers {
  private Numbers() {}

  /// A literal: integer or bigint if it is whole and fits, otherwise numeric.
  static Operand.Exact literal(Varying<BigDecimal> value, boolean isWhole, Position at) {
    return new Operand.Exact(
        value, isWhole ? value.map(Numbers::kindOfWhole).value() : TypeKind.NUMERIC, at);
  }

  private static TypeKind kindOfWhole(BigDecimal value) {
    int bits = value.toBigInteger().bitLength();
    if (bits < Integer.SIZE) {
      return TypeKind.INTEGER;
    }
    return bits < Long.SIZE ? TypeKind.BIGINT : TypeKind.NUMERIC;
  }

  /// The smallest numeric that holds the value, or the nearest to that.
  static SqlType numericType(BigDecimal value) {
    int whole = Math.clamp(wholeDigits(value), 0, MAX_NUMERIC_DIGITS);
    int scale = Math.clamp(value.scale(), 0, MAX_NUMERIC_DIGITS - whole);
    return SqlType.numeric(Math.max(whole + scale, 1), scale);
  }

  /// The value as an integer or numeric type holds it, or null if it would be changed.
  static @Nullable Datum exactly(BigDecimal value, SqlType type) {
    int bits =
        switch (type.kind()) {
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          case BIGINT -> Long.SIZE;
          case NUMERIC -> 2 * Long.SIZE;
          default -> 0;
        };
    int digits = type.precision() == SqlType.UNLIMITED ? MAX_NUMERIC_DIGITS : type.precision();
    if (bits == 0
        || wholeDigits(value) > digits - type.scale()
        || (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale())) {
      return null;
    }
    BigInteger unscaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
    return unscaled.bitLength() < bits ? Int128.of(unscaled) : null;
  }

  private static long wholeDigits(BigDecimal value) {
    return value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
  }
}
