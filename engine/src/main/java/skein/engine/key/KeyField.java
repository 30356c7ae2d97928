package skein.engine.key;

import org.jspecify.annotations.Nullable;
import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;

/// The bits that one column takes in a packed key: its offset from `base`, and above that a flag
/// for NULL if there has been one.
///
/// @param valueBits 0 until there has been a value
record KeyField(long base, int valueBits, boolean nullable) {
  static final KeyField EMPTY = new KeyField(0, 0, false);

  /// Bases and offsets within this bound cannot overflow.
  private static final long MAX_MAGNITUDE = 1L << 60;

  int bits() {
    return valueBits + (nullable ? 1 : 0);
  }

  /// A field that also holds `vector`, or null if there is none. A range that grows at least
  /// doubles, so a table is rebuilt only a few times.
  @Nullable KeyField covering(FixedVector vector, int count) {
    var range = ValueRange.of(vector, count);
    boolean withNull = nullable || vector.nulls() != null;
    if (range.isEmpty()) {
      return new KeyField(base, valueBits, withNull);
    }
    boolean first = valueBits == 0;
    long low = first ? range.min() : Math.min(base, range.min());
    long high = first ? range.max() : Math.max(base + (1L << valueBits) - 1, range.max());
    if (vector.highs() != null || low < -MAX_MAGNITUDE || high > MAX_MAGNITUDE) {
      return null;
    }
    if (first && low > 0 && low <= high - low) {
      // Such keys most likely count from 0 or 1.
      low = 0;
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros((high - low) | 1);
    boolean growsDown = !first && low < base;
    return new KeyField(growsDown ? high - (1L << bits) + 1 : low, bits, withNull);
  }

  /// ORs the field into `words`, and makes those negative whose value it cannot hold.
  void pack(FixedVector vector, int count, int shift, long[] words) {
    long[] values = vector.values();
    if (vector.nulls() == null && vector.highs() == null && valueBits > 0) {
      for (int row = 0; row < count; row++) {
        long offset = values[row] - base;
        words[row] |= offset << shift | -(offset >>> valueBits);
      }
      return;
    }
    for (int row = 0; row < count; row++) {
      long offset = values[row] - base;
      if (vector.isNull(row)) {
        words[row] |= nullable ? 1L << (valueBits + shift) : -1;
      } else {
        boolean fits =
            valueBits > 0 && offset >>> valueBits == 0 && vector.high(row) == values[row] >> 63;
        words[row] |= fits ? offset << shift : -1;
      }
    }
  }
}
