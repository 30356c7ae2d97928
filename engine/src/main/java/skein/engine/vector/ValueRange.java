package skein.engine.vector;

/// The longs from `min` to `max`. In an empty range both are 0.
public record ValueRange(long min, long max, boolean isEmpty) {
  /// The range of the low words of the rows that are not NULL.
  public static ValueRange of(FixedVector vector, int rowCount) {
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < rowCount; row++) {
      if (nulls == null || !nulls[row]) {
        min = Math.min(min, values[row]);
        max = Math.max(max, values[row]);
      }
    }
    return between(min, max);
  }

  public static ValueRange between(long min, long max) {
    return min > max ? new ValueRange(0, 0, true) : new ValueRange(min, max, false);
  }

  /// `max - min`, unsigned.
  public long span() {
    return max - min;
  }
}
