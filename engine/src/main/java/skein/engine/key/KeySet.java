package skein.engine.key;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.ValueOrder;
import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;
import skein.engine.vector.Vector;

/// A summary of the integer keys of a join's build side, which scans use to drop rows early. It may
/// admit values that are not keys, but never refuses one that is.
public sealed interface KeySet permits KeyBitmap, KeyBloom {
  /// Null if the keys are not integers of 64 bits. NULLs are left out.
  static @Nullable KeySet of(SqlType type, Vector vector, int count) {
    if (!(vector instanceof FixedVector keys)
        || keys.highs() != null
        || !ValueOrder.isByBits(type.kind())) {
      return null;
    }
    var range = ValueRange.of(keys, count);
    return KeyBitmap.suits(range, count)
        ? new KeyBitmap(keys, count, range)
        : new KeyBloom(keys, count, range);
  }

  /// False only if no key is from `min` to `max`.
  boolean overlaps(long min, long max);

  /// Puts the positions of the values that may be keys into `selected`, and returns how many.
  int select(long[] values, int count, int[] selected);

  long sizeBytes();
}
