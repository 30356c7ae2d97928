package skein.storage.encoding;

import com.google.common.primitives.Longs;

/// A few evenly spaced stretches of a stream. Stretches, unlike single values, show runs and
/// trends.
///
/// @param streamLength the number of values in the whole stream
record Sample(long[][] stretches, int streamLength) {
  private static final int MAX_STRETCHES = 4;

  /// Fills `stretch` with the stream's values from `from` on.
  interface Source {
    void copy(int from, long[] stretch);
  }

  static Sample of(long[] values, int count) {
    return of(count, (from, stretch) -> System.arraycopy(values, from, stretch, 0, stretch.length));
  }

  static Sample of(int count, Source source) {
    int length = Math.min(count, BitPacking.FRAME_VALUES);
    var stretches = new long[Math.min(count / length, MAX_STRETCHES)][length];
    for (int index = 0; index < stretches.length; index++) {
      source.copy(index * (count / stretches.length), stretches[index]);
    }
    return new Sample(stretches, count);
  }

  int size() {
    return stretches.length * stretches[0].length;
  }

  long[] values() {
    return Longs.concat(stretches);
  }

  /// The mean number of bits that a value takes when it is bit-packed as it is.
  double packedBits() {
    double bits = 0;
    for (long[] stretch : stretches) {
      bits += BitPacking.width(stretch);
    }
    return bits / stretches.length;
  }

  /// The same for the differences between neighbors.
  double packedDeltaBits() {
    double bits = 0;
    for (long[] stretch : stretches) {
      bits += BitPacking.width(Delta.differences(stretch, stretch.length));
    }
    return bits / stretches.length;
  }
}
