package skein.storage.encoding;

import java.util.Arrays;

/// The distinct values, then each value as its number among them.
record Dictionary() implements Encoding {
  @Override
  public double estimateBits(Sample sample) {
    Codes codes = Codes.of(sample.values(), sample.size(), sample.size() / 2);
    if (codes == null) {
      return UNSUITABLE;
    }
    int distinct = codes.distinctCount();
    return new Range(0, distinct - 1L).bits()
        + sample.packedBits() * distinct / sample.streamLength();
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    Codes codes = Codes.of(values, count, count / 4);
    if (codes == null) {
      return false;
    }
    var distinct = new long[codes.distinctCount()];
    Arrays.setAll(distinct, code -> values[codes.firsts()[code]]);
    out.writeUnsigned(distinct.length);
    inner.write(distinct, distinct.length, out);
    inner.write(codes.codes(), count, out);
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    long[] distinct = IntegerStreams.read(in, in.readCount(count));
    long[] values = IntegerStreams.read(in, count);
    for (int index = 0; index < count; index++) {
      values[index] = distinct[(int) values[index]];
    }
    return values;
  }
}
