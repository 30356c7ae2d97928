package skein.storage.encoding;

/// The first value, then the difference of each from the one before: for keys and times that rise.
record Delta() implements Encoding {
  @Override
  public double estimateBits(Sample sample) {
    return sample.packedDeltaBits();
  }

  static long[] differences(long[] values, int count) {
    var differences = new long[count - 1];
    for (int index = 0; index < differences.length; index++) {
      differences[index] = values[index + 1] - values[index];
    }
    return differences;
  }

  @Override
  public boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner) {
    out.writeSigned(values[0]);
    inner.write(differences(values, count), count - 1, out);
    return true;
  }

  @Override
  public long[] read(ByteInput in, int count) {
    var values = new long[count];
    long value = in.readSigned();
    values[0] = value;
    long[] differences = IntegerStreams.read(in, count - 1);
    for (int index = 1; index < count; index++) {
      value += differences[index - 1];
      values[index] = value;
    }
    return values;
  }
}
