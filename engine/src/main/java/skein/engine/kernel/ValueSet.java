package skein.engine.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;

/// The constants of an IN list.
final class ValueSet {
  /// Up to this many values, comparing with each is quicker than searching.
  private static final int SCANNED = 8;

  private final TypeKind kind;
  private final Datum[] sorted;
  private final long[] narrowKeys;

  ValueSet(TypeKind kind, List<Datum> values) {
    this.kind = kind;
    this.sorted = values.stream().sorted(this::compare).toArray(Datum[]::new);
    this.narrowKeys =
        kind.isBytes()
            ? new long[0]
            : Stream.of(sorted)
                .map(value -> ValueOrder.key(kind, (Int128) value))
                .filter(Int128::fitsLong)
                .mapToLong(Int128::low)
                .toArray();
  }

  boolean contains(long value) {
    if (narrowKeys.length > SCANNED) {
      return Arrays.binarySearch(narrowKeys, value) >= 0;
    }
    boolean found = false;
    for (long key : narrowKeys) {
      found |= key == value;
    }
    return found;
  }

  boolean contains(double value) {
    return contains(ValueOrder.floatKey(value));
  }

  boolean contains(Int128 value) {
    return Arrays.binarySearch(sorted, value, this::compare) >= 0;
  }

  boolean contains(Bytes value) {
    if (sorted.length > SCANNED || !ValueOrder.isSpelledOneWay(kind)) {
      return Arrays.binarySearch(sorted, value, this::compare) >= 0;
    }
    for (Datum candidate : sorted) {
      if (Comparisons.equal((Bytes) candidate, value)) {
        return true;
      }
    }
    return false;
  }

  private int compare(Datum left, Datum right) {
    return ValueOrder.compare(kind, left, right);
  }
}
