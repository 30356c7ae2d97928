package skein.storage.encoding;

import org.jspecify.annotations.Nullable;

/// Doubles as integers over a power of ten, for the many that were written with a few decimals. It
/// is used only if the division gives back the very bits of every value.
record Decimal() implements Encoding {
  private static final double[] POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  private static final int NO_SCALE = -1;

  @Override
  public double estimateBits(Sample sample) {
    long[] values = sample.values();
    int scale = leastScale(values, values.length);
    long[] unscaled = scale == NO_SCALE ? null : unscale(values, values.length, scale);
    return unscaled == null ? UNSUITABLE : BitPacking.width(unscaled);
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    int scale = leastScale(values, count);
    long[] unscaled = scale == NO_SCALE ? null : unscale(values, count, scale);
    if (unscaled == null) {
      return false;
    }
    out.writeByte(scale);
    inner.write(unscaled, count, out);
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    int scale = in.readByte();
    long[] values = IntegerStreams.read(in, count);
    for (int index = 0; index < count; index++) {
      values[index] = toBits(values[index], scale);
    }
    return values;
  }

  private static int leastScale(long[] values, int count) {
    int scale = 0;
    for (int index = 0; index < count; index++) {
      while (toBits(toInteger(values[index], scale), scale) != values[index]) {
        if (++scale == POWERS.length) {
          return NO_SCALE;
        }
      }
    }
    return scale;
  }

  /// Null if a value is not exact at `scale`, as a large one may be only at a lower scale.
  private static long @Nullable [] unscale(long[] values, int count, int scale) {
    var unscaled = new long[count];
    for (int index = 0; index < count; index++) {
      unscaled[index] = toInteger(values[index], scale);
      if (toBits(unscaled[index], scale) != values[index]) {
        return null;
      }
    }
    return unscaled;
  }

  private static long toInteger(long bits, int scale) {
    return Math.round(Double.longBitsToDouble(bits) * POWERS[scale]);
  }

  private static long toBits(long unscaled, int scale) {
    return Double.doubleToRawLongBits((double) unscaled / POWERS[scale]);
  }
}
