package skein.storage.encoding;

/// The least and the greatest of some integers.
public record Range(long min, long max) {
  /// The range of `values` from `from` up to `to`, of which there is at least one.
  public static Range of(long[] values, int from, int to) {
    long min = values[from];
    long max = min;
    for (int index = from + 1; index < to; index++) {
      min = Math.min(min, values[index]);
      max = Math.max(max, values[index]);
    }
    return new Range(min, max);
  }

  /// The bits that the distance of a value from the least takes.
  int bits() {
    return Long.SIZE - Long.numberOfLeadingZeros(max - min);
  }
}
