package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.DoubleMath;
import java.util.Arrays;

/// Each run of equal values as the value and a length.
record RunLength() implements Encoding {
  private static final int SHORT_RUN = 8;

  @Override
  public double estimateBits(Sample sample) {
    int runs = 0;
    for (long[] stretch : sample.stretches()) {
      runs++;
      for (int index = 1; index < stretch.length; index++) {
        runs += stretch[index] != stretch[index - 1] ? 1 : 0;
      }
    }
    double meanLength = (double) sample.size() / runs;
    if (meanLength < 2) {
      return UNSUITABLE;
    }
    double valueBits = Math.min(sample.packedBits(), sample.packedDeltaBits());
    double lengthBits = 2 + DoubleMath.log2(meanLength);
    return (valueBits + lengthBits) / meanLength;
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    var runValues = new long[count];
    var lengths = new long[count];
    // Storing the end at each value, then subtracting, avoids a branch that nothing predicts.
    int last = 0;
    long previous = values[0];
    for (int index = 0; index < count; index++) {
      long value = values[index];
      last += Long.signum(value ^ previous) & 1;
      runValues[last] = value;
      lengths[last] = index + 1L;
      previous = value;
    }
    for (int run = last; run > 0; run--) {
      lengths[run] -= lengths[run - 1];
    }
    int runs = last + 1;
    if (runs > count - count / 4) {
      return false;
    }
    out.writeUnsigned(runs);
    inner.write(runValues, runs, out);
    inner.write(lengths, runs, out);
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    int runs = in.readCount(count);
    long[] runValues = IntegerStreams.read(in, runs);
    long[] lengths = IntegerStreams.read(in, runs);
    var values = new long[count];
    int filled = 0;
    for (int run = 0; run < runs; run++) {
      int end = filled + (int) lengths[run];
      long value = runValues[run];
      if (end - filled <= SHORT_RUN && filled <= count - SHORT_RUN) {
        // A loop of fixed length has no branch to mispredict. The next runs overwrite the excess.
        for (int index = 0; index < SHORT_RUN; index++) {
          values[filled + index] = value;
        }
      } else {
        Arrays.fill(values, filled, end, value);
      }
      filled = end;
    }
    checkArgument(filled == count, "the runs hold %s values, not %s", filled, count);
    return values;
  }
}
