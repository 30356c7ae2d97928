package skein.engine.time;

import static skein.core.value.Interval.MICROS_PER_DAY;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Int128;
import skein.core.value.Interval;

/// Divides time into buckets of one width, which are numbered from an origin.
public final class Buckets {
  /// Buckets of weeks start on Mondays, and those of months and years on the first of January.
  private static final long FIRST_MONDAY = Dates.of(2000, 1, 3) * MICROS_PER_DAY;

  private Buckets() {}

  /// The start of the bucket that holds `timestamp`.
  public static long floor(Interval width, long timestamp) {
    return floor(width, timestamp, FIRST_MONDAY);
  }

  /// @param origin where a bucket starts; for a width of months, only its month counts
  public static long floor(Interval width, long timestamp, long origin) {
    return start(width, number(width, timestamp, origin), origin);
  }

  public static long number(Interval width, long timestamp) {
    return number(width, timestamp, FIRST_MONDAY);
  }

  private static long number(Interval width, long timestamp, long origin) {
    return width.months() == 0
        ? Math.floorDiv(Intervals.subtractMicros(timestamp, origin), micros(width))
        : Math.floorDiv(month(timestamp) - month(origin), months(width));
  }

  public static long start(Interval width, long number) {
    return start(width, number, FIRST_MONDAY);
  }

  private static long start(Interval width, long number, long origin) {
    if (width.months() == 0) {
      long elapsed = number * micros(width);
      if (Math.multiplyHigh(number, micros(width)) != elapsed >> 63) {
        throw Timestamps.outOfRange();
      }
      return Timestamps.plus(origin, elapsed);
    }
    long month = month(origin) + number * months(width);
    return Timestamps.of(Dates.of(Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1), 0);
  }

  /// Checks a width, which for integers is a number.
  public static long positive(long width) {
    if (width <= 0) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "period must be greater than 0");
    }
    return width;
  }

  private static long month(long timestamp) {
    long date = Timestamps.date(timestamp);
    return Dates.year(date) * 12 + Dates.month(date) - 1;
  }

  private static long months(Interval width) {
    if (width.days() != 0 || width.micros() != 0) {
      throw SqlError.unsupported("a bucket width of months with days or a time");
    }
    return positive(width.months());
  }

  private static long micros(Interval width) {
    Int128 span = width.span();
    if (!span.fitsLong()) {
      throw Intervals.outOfRange();
    }
    return positive(span.low());
  }
}
