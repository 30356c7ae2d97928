package skein.engine.time;

import static skein.core.value.Interval.MICROS_PER_DAY;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.time.ZoneId;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;

/// Arithmetic on microseconds since 1970-01-01 00:00.
public final class Timestamps {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  public static final int FRACTION_DIGITS = 6;

  private static final long MIN = Dates.MIN * MICROS_PER_DAY;
  private static final long MAX = (Dates.MAX + 1) * MICROS_PER_DAY - 1;

  private Timestamps() {}

  public static long of(long date, long timeOfDay) {
    if (date < Dates.MIN || date > Dates.MAX) {
      throw outOfRange();
    }
    return plus(date * MICROS_PER_DAY, timeOfDay);
  }

  public static long date(long timestamp) {
    return Math.floorDiv(timestamp, MICROS_PER_DAY);
  }

  public static long timeOfDay(long timestamp) {
    return Math.floorMod(timestamp, MICROS_PER_DAY);
  }

  /// The time of day of a clock's reading, or -1 if there is none such. 24:00:00 and a 60th second
  /// are allowed.
  public static long timeOfDay(long hour, long minute, long micros) {
    if (hour < 0
        || hour > 24
        || minute < 0
        || minute > 59
        || micros < 0
        || micros >= MICROS_PER_MINUTE + MICROS_PER_SECOND) {
      return -1;
    }
    long time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + micros;
    return time <= MICROS_PER_DAY ? time : -1;
  }

  public static long checked(long timestamp) {
    if (timestamp < MIN || timestamp > MAX) {
      throw outOfRange();
    }
    return timestamp;
  }

  public static long plus(long timestamp, long micros) {
    return checked(LongMath.saturatedAdd(timestamp, micros));
  }

  public static long add(long timestamp, Interval interval) {
    return plus(plusCalendar(timestamp, interval.months(), interval.days()), interval.micros());
  }

  /// Months and days move the zone's wall clock, and the rest is elapsed time.
  public static long add(long instant, Interval interval, ZoneId zone) {
    if (interval.months() != 0) {
      instant =
          TimeZones.toInstant(
              plusCalendar(TimeZones.toLocal(instant, zone), interval.months(), 0), zone);
    }
    if (interval.days() != 0) {
      instant =
          TimeZones.toInstant(
              plusCalendar(TimeZones.toLocal(instant, zone), 0, interval.days()), zone);
    }
    return plus(instant, interval.micros());
  }

  private static long plusCalendar(long timestamp, int months, int days) {
    long date = months == 0 ? date(timestamp) : Dates.plusMonths(date(timestamp), months);
    return of(date + days, timeOfDay(timestamp));
  }

  /// The elapsed time, in days of 24 hours and a rest.
  public static Interval difference(long end, long start) {
    long micros = Intervals.subtractMicros(end, start);
    return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
  }

  /// The difference field by field. A borrowed month is as long as the earlier timestamp's.
  public static Interval age(long end, long start) {
    if (end < start) {
      return Intervals.negate(age(start, end));
    }
    long from = date(start);
    long to = date(end);
    long micros = timeOfDay(end) - timeOfDay(start);
    int days = Dates.day(to) - Dates.day(from);
    long months = (Dates.year(to) - Dates.year(from)) * 12 + Dates.month(to) - Dates.month(from);
    if (micros < 0) {
      micros += MICROS_PER_DAY;
      days--;
    }
    if (days < 0) {
      days += Dates.lengthOfMonth(Dates.year(from), Dates.month(from));
      months--;
    }
    return new Interval((int) months, days, micros);
  }

  /// A time or timestamp with no more fractional digits than `type` allows.
  public static long rounded(long value, SqlType type) {
    if (type.precision() == SqlType.UNLIMITED || type.precision() >= FRACTION_DIGITS) {
      return value;
    }
    // PostgreSQL rounds halves away from its own epoch.
    long origin = type.kind() == TypeKind.TIME ? 0 : Dates.of(2000, 1, 1) * MICROS_PER_DAY;
    long step = Decimals.longPowerOfTen(FRACTION_DIGITS - type.precision());
    return checked(origin + Decimals.divide(value - origin, step, RoundingMode.HALF_UP) * step);
  }

  public static SqlError outOfRange() {
    return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "timestamp out of range");
  }
}
