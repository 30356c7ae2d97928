package skein.core.value;

/// An interval as PostgreSQL keeps it: months and days apart, because their lengths vary.
public record Interval(int months, int days, long micros) {
  public static final long MICROS_PER_DAY = 86_400_000_000L;
  public static final int DAYS_PER_MONTH = 30;

  public static Interval of(Int128 bits) {
    return new Interval((int) (bits.high() >> 32), (int) bits.high(), bits.low());
  }

  public Int128 toBits() {
    return new Int128((long) months << 32 | Integer.toUnsignedLong(days), micros);
  }

  /// The length in microseconds with months of 30 days. Intervals are compared by it.
  public Int128 span() {
    long wholeDays = (long) months * DAYS_PER_MONTH + days;
    long low = wholeDays * MICROS_PER_DAY + micros;
    long carry = Long.compareUnsigned(low, micros) < 0 ? 1 : 0;
    return new Int128(Math.multiplyHigh(wholeDays, MICROS_PER_DAY) + (micros >> 63) + carry, low);
  }
}
