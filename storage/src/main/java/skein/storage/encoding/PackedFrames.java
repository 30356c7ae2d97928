package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;
import static skein.storage.encoding.BitPacking.FRAME_VALUES;
import static skein.storage.encoding.BitPacking.MAX_UNALIGNED_BITS;

import java.util.Arrays;
import skein.engine.block.Numbers;
import skein.engine.vector.Rows;

/// Reads any of the values that [BitPacking] wrote, where they lie.
final class PackedFrames implements Numbers {
  private static final int FRAME_SHIFT = Integer.numberOfTrailingZeros(FRAME_VALUES);

  private final byte[] data;
  private final long[] bases;
  private final int[] widths;
  private final int[] starts;

  /// Moves `in` past the stream, and keeps its bytes.
  PackedFrames(ByteInput in, int count) {
    int frames = Math.ceilDiv(count, FRAME_VALUES);
    bases = new long[frames];
    widths = new int[frames];
    starts = new int[frames];
    long base = 0;
    for (int frame = 0; frame < frames; frame++) {
      base += in.readSigned();
      int width = in.readByte();
      checkArgument(width <= MAX_UNALIGNED_BITS || width == Long.SIZE, "bad width %s", width);
      int values = Math.min(FRAME_VALUES, count - frame * FRAME_VALUES);
      bases[frame] = base;
      widths[frame] = width;
      starts[frame] = in.skip(Math.ceilDiv(values * width, Byte.SIZE));
    }
    data = in.array().length < Long.BYTES ? Arrays.copyOf(in.array(), Long.BYTES) : in.array();
  }

  @Override
  public void read(Rows rows, long base, long[] to) {
    int[] list = rows.list();
    int count = rows.count();
    if (list != null) {
      for (int index = 0; index < count; index++) {
        to[index] = base + value(list[index]);
      }
      return;
    }
    for (int done = 0; done < count; ) {
      int row = rows.first() + done;
      int end = Math.min(count, done + FRAME_VALUES - row % FRAME_VALUES);
      unpack(row, base, to, done, end);
      done = end;
    }
  }

  @Override
  public void read(Rows rows, int[] to) {
    int[] list = rows.list();
    int count = rows.count();
    if (list != null) {
      for (int index = 0; index < count; index++) {
        to[index] = (int) value(list[index]);
      }
      return;
    }
    var piece = new long[FRAME_VALUES];
    for (int done = 0; done < count; done += FRAME_VALUES) {
      int length = Math.min(FRAME_VALUES, count - done);
      read(Rows.range(rows.first() + done, length), 0, piece);
      for (int index = 0; index < length; index++) {
        to[done + index] = (int) piece[index];
      }
    }
  }

  @Override
  public long sizeBytes() {
    return data.length + (long) bases.length * (Long.BYTES + 2 * Integer.BYTES);
  }

  private long value(int row) {
    int frame = row >>> FRAME_SHIFT;
    int width = widths[frame];
    return bases[frame] + (bitsAt(starts[frame], (row & (FRAME_VALUES - 1)) * width) & mask(width));
  }

  /// Fills `values` between `from` and `to` with the rows from `row` on, which share a frame.
  private void unpack(int row, long added, long[] values, int from, int to) {
    int frame = row >>> FRAME_SHIFT;
    int width = widths[frame];
    int start = starts[frame];
    long base = added + bases[frame];
    long mask = mask(width);
    int index = from;
    int bit = row % FRAME_VALUES * width;
    if (width <= MAX_UNALIGNED_BITS / 4) {
      // One load serves four narrow values.
      for (; index < to - 3; index += 4, bit += 4 * width) {
        long word = bitsAt(start, bit);
        values[index] = base + (word & mask);
        values[index + 1] = base + ((word >>> width) & mask);
        values[index + 2] = base + ((word >>> (2 * width)) & mask);
        values[index + 3] = base + ((word >>> (3 * width)) & mask);
      }
    }
    for (; index < to; index++, bit += width) {
      values[index] = base + (bitsAt(start, bit) & mask);
    }
  }

  private long bitsAt(int start, int bit) {
    int position = start + (bit >>> 3);
    int lastWord = data.length - Long.BYTES;
    return position <= lastWord
        ? (long) ByteOutput.LONGS.get(data, position) >>> (bit & 7)
        : (long) ByteOutput.LONGS.get(data, lastWord)
            >>> ((position - lastWord) * Byte.SIZE + (bit & 7));
  }

  private static long mask(int width) {
    return width == Long.SIZE ? -1 : (1L << width) - 1;
  }
}
