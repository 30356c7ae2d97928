package skein.storage.encoding;

import java.util.Arrays;

/// Eight bytes for each value, for a column that is declared to have no encoding.
record Plain() implements Encoding {
  @Override
  public double estimateBits(Sample sample) {
    return Long.SIZE;
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    for (int index = 0; index < count; index++) {
      out.writeLowBytes(values[index], Long.BYTES);
    }
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    var values = new long[count];
    Arrays.setAll(values, _ -> in.readLong());
    return values;
  }
}
