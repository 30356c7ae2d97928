package skein.engine.block;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.ValueRange;

/// Unsigned integers of 1, 2, 4 or 8 bytes each, whichever is the least that holds them. A scan is
/// bound by memory, and several narrow values can be compared in one long.
final class Offsets implements Numbers {
  private static final VarHandle CHARS =
      MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long span;
  private final int width;

  /// Padded, so that the 64 rows from any row on can be read.
  private final byte[] data;

  /// @param span no offset is above it
  private Offsets(int count, long span) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(span);
    this.span = span;
    this.width = bits <= Byte.SIZE ? 1 : bits <= Character.SIZE ? 2 : bits < Integer.SIZE ? 4 : 8;
    this.data = new byte[(count + Long.SIZE) * width];
  }

  /// The distance of each value from the least of `range`, or 0 for a NULL.
  static Offsets of(FixedVector vector, int count, ValueRange range) {
    var offsets = new Offsets(count, range.span());
    offsets.write(vector.values(), count, range.min());
    boolean[] nulls = vector.nulls();
    if (nulls != null) {
      offsets.clear(nulls, count);
    }
    return offsets;
  }

  /// The entry of each row in its pool.
  static Offsets of(BytesVector vector, int count) {
    var offsets = new Offsets(count, Math.max(0, vector.pool().size() - 1));
    int[] entries = vector.entries();
    byte[] data = offsets.data;
    for (int row = 0, width = offsets.width; row < count; row++) {
      // The zeros above the entry are overwritten by the next rows.
      INTS.set(data, row * width, entries[row]);
    }
    return offsets;
  }

  private void write(long[] values, int count, long base) {
    switch (width) {
      case 1 -> {
        for (int row = 0; row < count; row++) {
          data[row] = (byte) (values[row] - base);
        }
      }
      case 2 -> {
        for (int row = 0; row < count; row++) {
          CHARS.set(data, row * 2, (char) (values[row] - base));
        }
      }
      case 4 -> {
        for (int row = 0; row < count; row++) {
          INTS.set(data, row * 4, (int) (values[row] - base));
        }
      }
      default -> {
        for (int row = 0; row < count; row++) {
          LONGS.set(data, row * 8, values[row] - base);
        }
      }
    }
  }

  private void clear(boolean[] rows, int count) {
    long mask = mask();
    for (int row = 0; row < count; row++) {
      if (rows[row]) {
        LONGS.set(data, row * width, (long) LONGS.get(data, row * width) & ~mask);
      }
    }
  }

  long span() {
    return span;
  }

  @Override
  public void read(Rows rows, long base, long[] to) {
    int[] list = rows.list();
    if (list == null) {
      readRange(rows.first(), rows.count(), base, to);
      return;
    }
    long mask = mask();
    for (int i = 0, count = rows.count(); i < count; i++) {
      to[i] = base + ((long) LONGS.get(data, list[i] * width) & mask);
    }
  }

  private void readRange(int first, int count, long base, long[] to) {
    switch (width) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          to[i] = base + (data[first + i] & 0xFF);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          to[i] = base + (char) CHARS.get(data, (first + i) * 2);
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          to[i] = base + (int) INTS.get(data, (first + i) * 4);
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          to[i] = base + (long) LONGS.get(data, (first + i) * 8);
        }
      }
    }
  }

  @Override
  public void read(Rows rows, int[] to) {
    int[] list = rows.list();
    int count = rows.count();
    if (list == null && width == 1) {
      for (int i = 0, first = rows.first(); i < count; i++) {
        to[i] = data[first + i] & 0xFF;
      }
      return;
    }
    int mask = (int) mask();
    for (int i = 0; i < count; i++) {
      to[i] = (int) INTS.get(data, rows.get(i) * width) & mask;
    }
  }

  private long mask() {
    return -1L >>> (Long.SIZE - Byte.SIZE * width);
  }

  /// Whether the top bit of each offset is free, as [#mark] needs.
  boolean canMark() {
    return span >>> (Byte.SIZE * width - 1) == 0;
  }

  /// Sets bit `i` of `marks` if the offset of row `first + i` is from `low` to `high`, which are
  /// within the span. Bits past `count` in the last word are unspecified.
  void mark(int first, int count, long low, long high, long[] marks) {
    int laneBits = Byte.SIZE * width;
    int lanes = Long.SIZE / laneBits;
    long ones = Long.divideUnsigned(-1L, mask());
    long tops = ones << (laneBits - 1);
    // Each sum below sets a lane's top bit if the offset is on the right side of one end.
    long toLow = tops - ones * low;
    long toHigh = tops | ones * high;
    // Multiplying by this gathers the lanes' top bits at the top of the word.
    long gather = 0;
    for (int lane = 0; lane < lanes; lane++) {
      gather |= 1L << (lane * (laneBits - 1));
    }
    long gathered = -1L << (Long.SIZE - lanes);
    int position = first * width;
    for (int word = 0; word * Long.SIZE < count; word++) {
      long bits = 0;
      for (int run = 0; run < width; run++, position += Long.SIZE) {
        for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
          long offsets = (long) LONGS.get(data, position + at);
          long inRange = (offsets + toLow) & (toHigh - offsets) & tops;
          bits = (bits >>> lanes) | ((inRange * gather) & gathered);
        }
      }
      marks[word] |= bits;
    }
  }

  @Override
  public long sizeBytes() {
    return data.length;
  }
}
