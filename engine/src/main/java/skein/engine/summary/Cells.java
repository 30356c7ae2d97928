package skein.engine.summary;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// A column whose values can be replaced. Those that fit a long are held without an object.
final class Cells {
  private static final int OBJECT_OVERHEAD_BYTES = 48;

  private long[] longs = {};
  private boolean[] isLong = {};
  private @Nullable Datum @Nullable [] objects;
  private long objectBytes;

  void grow(int capacity) {
    longs = Arrays.copyOf(longs, capacity);
    isLong = Arrays.copyOf(isLong, capacity);
    objects = objects == null ? null : Arrays.copyOf(objects, capacity);
  }

  /// Makes the first `count` cells NULL.
  void clear(int count) {
    Arrays.fill(isLong, 0, count, false);
    for (int cell = 0; objects != null && cell < count; cell++) {
      setObject(cell, null);
    }
  }

  boolean isLong(int cell) {
    return isLong[cell];
  }

  long getLong(int cell) {
    return longs[cell];
  }

  @Nullable Datum get(int cell) {
    if (isLong[cell]) {
      return Datum.of(longs[cell]);
    }
    return objects == null ? null : objects[cell];
  }

  void setLong(int cell, long value) {
    longs[cell] = value;
    isLong[cell] = true;
  }

  void set(int cell, Vector column, int row) {
    if (column instanceof FixedVector fixed && fixed.highs() == null && !fixed.isNull(row)) {
      setLong(cell, fixed.values()[row]);
    } else {
      set(cell, column.get(row));
    }
  }

  void set(int cell, @Nullable Datum value) {
    if (value instanceof Int128 number && number.fitsLong()) {
      setLong(cell, number.low());
    } else {
      isLong[cell] = false;
      // A view would keep its whole pool alive.
      setObject(cell, value instanceof Bytes bytes ? Bytes.of(bytes.toArray()) : value);
    }
  }

  private void setObject(int cell, @Nullable Datum value) {
    if (objects == null) {
      objects = new Datum[longs.length];
    }
    objectBytes += sizeBytes(value) - sizeBytes(objects[cell]);
    objects[cell] = value;
  }

  long sizeBytes() {
    return (objects == null ? 9L : 17L) * longs.length + objectBytes;
  }

  private static long sizeBytes(@Nullable Datum value) {
    return value == null
        ? 0
        : OBJECT_OVERHEAD_BYTES + (value instanceof Bytes bytes ? bytes.length() : 0L);
  }
}
