package skein.engine.block;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import skein.engine.vector.Rows;

/// Integers held as unsigned offsets from their minimum, in the narrowest array that fits them. A
/// scan is bound by memory, and the JIT widens these with vector instructions.
sealed interface Offsets {
  /// Writes `base` plus the offset of each chosen row.
  void read(Rows rows, long base, long[] to);

  /// Like the other, for offsets that fit an int.
  void read(Rows rows, int[] to);

  int bytesPerRow();

  /// @param span the largest offset, unsigned
  static Offsets of(int count, long span, IntToLongFunction offsetOfRow) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(span);
    if (bits <= Byte.SIZE) {
      var offsets = new byte[count];
      for (int row = 0; row < count; row++) {
        offsets[row] = (byte) offsetOfRow.applyAsLong(row);
      }
      return new OfBytes(offsets);
    }
    if (bits <= Character.SIZE) {
      var offsets = new char[count];
      for (int row = 0; row < count; row++) {
        offsets[row] = (char) offsetOfRow.applyAsLong(row);
      }
      return new OfChars(offsets);
    }
    if (bits < Integer.SIZE) {
      var offsets = new int[count];
      Arrays.setAll(offsets, row -> (int) offsetOfRow.applyAsLong(row));
      return new OfInts(offsets);
    }
    var offsets = new long[count];
    Arrays.setAll(offsets, offsetOfRow);
    return new OfLongs(offsets);
  }

  record OfBytes(byte[] offsets) implements Offsets {
    @Override
    public void read(Rows rows, long base, long[] to) {
      int[] list = rows.list();
      if (list == null) {
        for (int i = 0, first = rows.first(), count = rows.count(); i < count; i++) {
          to[i] = base + (offsets[first + i] & 0xFF);
        }
      } else {
        for (int i = 0, count = rows.count(); i < count; i++) {
          to[i] = base + (offsets[list[i]] & 0xFF);
        }
      }
    }

    @Override
    public void read(Rows rows, int[] to) {
      for (int i = 0, count = rows.count(); i < count; i++) {
        to[i] = offsets[rows.get(i)] & 0xFF;
      }
    }

    @Override
    public int bytesPerRow() {
      return Byte.BYTES;
    }
  }

  record OfChars(char[] offsets) implements Offsets {
    @Override
    public void read(Rows rows, long base, long[] to) {
      int[] list = rows.list();
      if (list == null) {
        for (int i = 0, first = rows.first(), count = rows.count(); i < count; i++) {
          to[i] = base + offsets[first + i];
        }
      } else {
        for (int i = 0, count = rows.count(); i < count; i++) {
          to[i] = base + offsets[list[i]];
        }
      }
    }

    @Override
    public void read(Rows rows, int[] to) {
      for (int i = 0, count = rows.count(); i < count; i++) {
        to[i] = offsets[rows.get(i)];
      }
    }

    @Override
    public int bytesPerRow() {
      return Character.BYTES;
    }
  }

  record OfInts(int[] offsets) implements Offsets {
    @Override
    public void read(Rows rows, long base, long[] to) {
      int[] list = rows.list();
      if (list == null) {
        for (int i = 0, first = rows.first(), count = rows.count(); i < count; i++) {
          to[i] = base + offsets[first + i];
        }
      } else {
        for (int i = 0, count = rows.count(); i < count; i++) {
          to[i] = base + offsets[list[i]];
        }
      }
    }

    @Override
    public void read(Rows rows, int[] to) {
      rows.pick(offsets, to);
    }

    @Override
    public int bytesPerRow() {
      return Integer.BYTES;
    }
  }

  record OfLongs(long[] offsets) implements Offsets {
    @Override
    public void read(Rows rows, long base, long[] to) {
      for (int i = 0, count = rows.count(); i < count; i++) {
        to[i] = base + offsets[rows.get(i)];
      }
    }

    @Override
    public void read(Rows rows, int[] to) {
      throw new IllegalStateException("offsets need more than 31 bits");
    }

    @Override
    public int bytesPerRow() {
      return Long.BYTES;
    }
  }
}
