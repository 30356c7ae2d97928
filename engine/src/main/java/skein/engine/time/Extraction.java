package skein.engine.time;

import static skein.core.value.Interval.DAYS_PER_MONTH;
import static skein.core.value.Interval.MICROS_PER_DAY;
import static skein.engine.time.Timestamps.MICROS_PER_HOUR;
import static skein.engine.time.Timestamps.MICROS_PER_MINUTE;

import java.math.RoundingMode;
import java.time.ZoneId;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;

/// SQL's EXTRACT. Each result is the unscaled value of a numeric of the unit's [#scale].
public final class Extraction {
  private static final int SECONDS_PER_DAY = 86_400;

  private Extraction() {}

  public static int scale(DateUnit unit, TypeKind kind) {
    return switch (unit) {
      case MILLISECOND -> 3;
      case SECOND -> Timestamps.FRACTION_DIGITS;
      case EPOCH -> kind == TypeKind.DATE ? 0 : Timestamps.FRACTION_DIGITS;
      case JULIAN -> kind == TypeKind.DATE ? 0 : 10;
      default -> 0;
    };
  }

  public static long fromDate(DateUnit unit, long date) {
    // The commonest case stays small enough to inline.
    return unit == DateUnit.YEAR
        ? withoutYearZero(Dates.year(date))
        : fromCalendar(unit, date, TypeKind.DATE);
  }

  public static long fromTime(DateUnit unit, long time) {
    return switch (unit) {
      case MICROSECOND, MILLISECOND, SECOND -> time % MICROS_PER_MINUTE;
      case MINUTE -> time / MICROS_PER_MINUTE % 60;
      case HOUR -> time / MICROS_PER_HOUR;
      case EPOCH -> time;
      default -> throw unit.notSupportedFor(TypeKind.TIME);
    };
  }

  public static long fromTimestamp(DateUnit unit, long timestamp) {
    long date = Timestamps.date(timestamp);
    long time = Timestamps.timeOfDay(timestamp);
    return switch (unit) {
      case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR -> fromTime(unit, time);
      case EPOCH -> timestamp;
      case JULIAN ->
          (date - Dates.MIN) * 10_000_000_000L
              + Decimals.divide(time * 10_000, SECONDS_PER_DAY, RoundingMode.HALF_UP);
      default -> fromCalendar(unit, date, TypeKind.TIMESTAMP);
    };
  }

  public static long fromInstant(DateUnit unit, long instant, ZoneId zone) {
    return switch (unit) {
      case EPOCH -> instant;
      case TIMEZONE -> TimeZones.offsetSeconds(instant, zone);
      case TIMEZONE_HOUR -> TimeZones.offsetSeconds(instant, zone) / 3600;
      case TIMEZONE_MINUTE -> TimeZones.offsetSeconds(instant, zone) / 60 % 60;
      default -> fromTimestamp(unit, TimeZones.toLocal(instant, zone));
    };
  }

  public static Int128 fromInterval(DateUnit unit, Interval interval) {
    int months = interval.months();
    return switch (unit) {
      case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
          Int128.of(fromTime(unit, interval.micros()));
      case DAY -> Int128.of(interval.days());
      case MONTH -> Int128.of(months % 12);
      case QUARTER -> Int128.of(months % 12 / 3 + 1);
      case YEAR, DECADE, CENTURY, MILLENNIUM -> Int128.of(months / unit.months());
      case EPOCH -> {
        // A year counts as 365.25 days.
        long quarterDays =
            months / 12 * 1461L + 4 * ((long) (months % 12) * DAYS_PER_MONTH + interval.days());
        yield Decimals.add(
            Decimals.multiply(Int128.of(quarterDays), Int128.of(MICROS_PER_DAY / 4)),
            Int128.of(interval.micros()));
      }
      default -> throw unit.notSupportedFor(TypeKind.INTERVAL);
    };
  }

  private static long fromCalendar(DateUnit unit, long date, TypeKind kind) {
    return switch (unit) {
      case DAY -> Dates.day(date);
      case WEEK -> Dates.isoWeek(date);
      case MONTH -> Dates.month(date);
      case QUARTER -> (Dates.month(date) + 2) / 3;
      case YEAR -> withoutYearZero(Dates.year(date));
      case DECADE -> Math.floorDiv(Dates.year(date), 10);
      case CENTURY -> withoutYearZero(Math.ceilDiv(Dates.year(date), 100));
      case MILLENNIUM -> withoutYearZero(Math.ceilDiv(Dates.year(date), 1000));
      case DOW -> Dates.dayOfWeek(date) % 7;
      case ISODOW -> Dates.dayOfWeek(date);
      case DOY -> Dates.dayOfYear(date);
      case ISOYEAR -> withoutYearZero(Dates.isoYear(date));
      case JULIAN -> date - Dates.MIN;
      case EPOCH -> date * SECONDS_PER_DAY;
      default -> throw unit.notSupportedFor(kind);
    };
  }

  private static long withoutYearZero(long number) {
    return number > 0 ? number : number - 1;
  }
}
