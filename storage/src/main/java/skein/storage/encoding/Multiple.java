package skein.storage.encoding;

import com.google.common.math.DoubleMath;
import com.google.common.math.LongMath;

/// Each value as the first plus a multiple of one step: for whole amounts in a column with a scale,
/// and for times in whole seconds.
record Multiple() implements Encoding {
  @Override
  public double estimateBits(Sample sample) {
    long step = commonStep(sample.values(), sample.size());
    return step == 1
        ? UNSUITABLE
        : Math.max(0, sample.packedBits() - DoubleMath.log2((double) step));
  }

  private static long commonStep(long[] values, int count) {
    long step = 0;
    for (int index = 1; index < count && step != 1; index++) {
      long distance = values[index] - values[0];
      if (step == 0) {
        step = distance == Long.MIN_VALUE ? 1 : Math.abs(distance);
      } else if (distance % step != 0) {
        step = LongMath.gcd(step, Math.abs(distance % step));
      }
    }
    return Math.max(step, 1);
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    long step = commonStep(values, count);
    if (step == 1) {
      return false;
    }
    long first = values[0];
    var multiples = new long[count];
    for (int index = 0; index < count; index++) {
      multiples[index] = (values[index] - first) / step;
    }
    out.writeSigned(first);
    out.writeUnsigned(step);
    inner.write(multiples, count, out);
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    long first = in.readSigned();
    long step = in.readUnsigned();
    long[] values = IntegerStreams.read(in, count);
    for (int index = 0; index < count; index++) {
      values[index] = first + values[index] * step;
    }
    return values;
  }
}
