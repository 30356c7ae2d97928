package skein.core.value;

import skein.core.type.TypeKind;

/// SQL's order and equality, which for floats, intervals, arrays and jsonb are not those of their
/// bits.
public final class ValueOrder {
  private ValueOrder() {}

  /// Compares two values of one type; numerics must have the same scale.
  public static int compare(TypeKind kind, Datum left, Datum right) {
    return switch (left) {
      case Bytes array when kind.isArray() ->
          compareElements(kind.element(), PackedList.of(array), PackedList.of((Bytes) right));
      case Bytes bytes when kind.isNested() ->
          bytes.equals(right) ? 0 : key(kind, bytes).compareTo(key(kind, (Bytes) right));
      case Bytes bytes -> bytes.compareTo((Bytes) right);
      case Int128 bits -> key(kind, bits).compareTo(key(kind, (Int128) right));
    };
  }

  /// The first elements that differ decide, and NULL is last.
  private static int compareElements(TypeKind kind, PackedList left, PackedList right) {
    for (int index = 0; index < Math.min(left.size(), right.size()); index++) {
      Datum one = left.value(kind, index);
      Datum other = right.value(kind, index);
      int order =
          (one == null || other == null)
              ? Boolean.compare(one == null, other == null)
              : compare(kind, one, other);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  public static boolean equal(TypeKind kind, Datum left, Datum right) {
    return left.equals(right) || (!isSpelledOneWay(kind) && compare(kind, left, right) == 0);
  }

  /// Whether equal values are held alike. That is not so of 0 and -0, of a day and 24 hours, of 1.5
  /// and 1.50 in jsonb, or of arrays of those.
  public static boolean isSpelledOneWay(TypeKind kind) {
    TypeKind element = kind.element();
    return !element.isFloat() && element != TypeKind.INTERVAL && element != TypeKind.JSONB;
  }

  /// Something to hash: it is equal exactly for equal values.
  public static Datum identity(TypeKind kind, Datum value) {
    return switch (value) {
      case Bytes bytes -> isSpelledOneWay(kind) ? bytes : key(kind, bytes);
      case Int128 bits -> key(kind, bits);
    };
  }

  /// Bytes whose order and equality are those of the value.
  public static Bytes key(TypeKind kind, Bytes value) {
    return kind.isNested() ? OrderKeys.of(kind, value) : value;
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
