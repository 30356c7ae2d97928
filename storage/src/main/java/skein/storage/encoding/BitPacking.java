package skein.storage.encoding;

import skein.engine.vector.Rows;

/// Frame of reference: each value is its distance from the least of its frame, in as few bits as
/// the frame needs. Short frames keep an outlier from widening the whole stream.
record BitPacking() implements Encoding {
  static final int FRAME_VALUES = 256;

  /// A value this wide lies within the eight bytes at its first byte, whatever bit it starts at.
  static final int MAX_UNALIGNED_BITS = 56;

  @Override
  public double estimateBits(Sample sample) {
    return sample.packedBits();
  }

  static int width(long[] values) {
    return Range.of(values, 0, values.length).bits();
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    long previousBase = 0;
    for (int from = 0; from < count; from += FRAME_VALUES) {
      int to = Math.min(count, from + FRAME_VALUES);
      Range range = Range.of(values, from, to);
      int width = range.bits() > MAX_UNALIGNED_BITS ? Long.SIZE : range.bits();
      out.writeSigned(range.min() - previousBase);
      out.writeByte(width);
      if (width > 0) {
        pack(values, from, to, range.min(), width, out);
      }
      previousBase = range.min();
    }
    return true;
  }

  private static void pack(long[] values, int from, int to, long base, int width, ByteOutput out) {
    int length = Math.ceilDiv((to - from) * width, Byte.SIZE);
    byte[] data = out.reserve(length + Long.BYTES);
    int position = out.size();
    long word = 0;
    int usedBits = 0;
    for (int index = from; index < to; index++) {
      // Always storing leaves the loop without a branch. At 64 bits, no bits are carried over.
      word = (usedBits == 0 ? 0 : word) | (values[index] - base) << usedBits;
      ByteOutput.LONGS.set(data, position, word);
      usedBits += width;
      position += usedBits >>> 3;
      word >>>= usedBits & ~7;
      usedBits &= 7;
    }
    out.resize(out.size() + length);
  }

  @Override
  public long[] read(ByteInput in, int count) {
    var values = new long[count];
    new PackedFrames(in, count).read(Rows.range(0, count), 0, values);
    return values;
  }
}
