package skein.core.value;

import skein.core.type.TypeKind;

/// SQL's order and equality, which for floats and intervals are not those of their bits.
public final class ValueOrder {
  private ValueOrder() {}

  /// Compares two values of one type; numerics must have the same scale.
  public static int compare(TypeKind kind, Datum left, Datum right) {
    return switch (left) {
      case Bytes bytes -> bytes.compareTo((Bytes) right);
      case Int128 bits -> key(kind, bits).compareTo(key(kind, (Int128) right));
    };
  }

  /// Whether values are integers whose order and equality are those of their bits.
  public static boolean isByBits(TypeKind kind) {
    return !kind.isBytes() && !kind.isFloat() && kind != TypeKind.INTERVAL;
  }

  /// An integer whose order and equality are those of the value.
  public static Int128 key(TypeKind kind, Int128 bits) {
    return switch (kind) {
      case REAL, DOUBLE -> Int128.of(floatKey(bits.asDouble()));
      case INTERVAL -> Interval.of(bits).span();
      default -> bits;
    };
  }

  /// A long that orders as PostgreSQL orders floats: -0 equals 0, and NaN equals itself and is
  /// last.
  public static long floatKey(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }
}
