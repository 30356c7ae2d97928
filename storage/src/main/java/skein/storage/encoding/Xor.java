package skein.storage.encoding;

/// Each value as the bytes in which it differs from the one before. Doubles that are close share
/// their high bytes, and round ones their low bytes.
record Xor() implements Encoding {
  @Override
  public double estimateBits(Sample sample) {
    long bytes = 0;
    for (long[] stretch : sample.stretches()) {
      for (int index = 1; index < stretch.length; index++) {
        long difference = stretch[index] ^ stretch[index - 1];
        bytes += 1 + length(difference >>> (Byte.SIZE * zeroLowBytes(difference)));
      }
    }
    return (double) Byte.SIZE * bytes / sample.size();
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    long previous = 0;
    for (int index = 0; index < count; index++) {
      long difference = values[index] ^ previous;
      int skipped = zeroLowBytes(difference);
      long middle = difference >>> (Byte.SIZE * skipped);
      out.writeByte(skipped << 4 | length(middle));
      out.writeLowBytes(middle, length(middle));
      previous = values[index];
    }
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    var values = new long[count];
    long value = 0;
    for (int index = 0; index < count; index++) {
      int header = in.readByte();
      value ^= in.readLowBytes(header & 0xF) << (Byte.SIZE * (header >>> 4));
      values[index] = value;
    }
    return values;
  }

  private static int zeroLowBytes(long bits) {
    return bits == 0 ? 0 : Long.numberOfTrailingZeros(bits) / Byte.SIZE;
  }

  private static int length(long bits) {
    return Long.BYTES - Long.numberOfLeadingZeros(bits) / Byte.SIZE;
  }
}
