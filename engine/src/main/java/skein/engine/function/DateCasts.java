package skein.engine.function;

import static skein.core.type.TypeKind.DATE;
import static skein.core.type.TypeKind.INTERVAL;
import static skein.core.type.TypeKind.TIME;
import static skein.core.type.TypeKind.TIMESTAMP;
import static skein.core.type.TypeKind.TIMESTAMPTZ;
import static skein.core.value.Interval.MICROS_PER_DAY;
import static skein.engine.function.CastContext.ASSIGNMENT;
import static skein.engine.function.CastContext.IMPLICIT;
import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.STABLE;

import skein.core.value.Interval;
import skein.engine.time.Dates;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// Casts among dates, times, timestamps and intervals.
public final class DateCasts {
  private DateCasts() {}

  @SqlCast(from = DATE, to = DATE, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = TIME, to = TIME, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = TIMESTAMP, to = TIMESTAMP, context = IMPLICIT)
  @SqlCast(from = TIMESTAMPTZ, to = TIMESTAMPTZ, context = IMPLICIT)
  public static long round(CallSite site, long value) {
    return Timestamps.rounded(value, site.resultType());
  }

  @SqlCast(from = INTERVAL, to = INTERVAL, context = IMPLICIT, fails = NEVER)
  public static Interval keep(Interval value) {
    return value;
  }

  @SqlCast(from = DATE, to = TIMESTAMP, context = IMPLICIT, fails = NEVER)
  public static long dateToTimestamp(long date) {
    return date * MICROS_PER_DAY;
  }

  @SqlCast(from = DATE, to = TIMESTAMPTZ, context = IMPLICIT, volatility = STABLE)
  public static long dateToInstant(CallSite site, long date) {
    return TimeZones.toInstant(dateToTimestamp(date), site.zone());
  }

  @SqlCast(from = TIMESTAMP, to = TIMESTAMPTZ, context = IMPLICIT, volatility = STABLE)
  public static long timestampToInstant(CallSite site, long timestamp) {
    return round(site, TimeZones.toInstant(timestamp, site.zone()));
  }

  @SqlCast(from = TIMESTAMP, to = DATE, context = ASSIGNMENT, fails = NEVER)
  public static long timestampToDate(long timestamp) {
    return Timestamps.date(timestamp);
  }

  @SqlCast(from = TIMESTAMP, to = TIME, context = ASSIGNMENT, fails = NEVER)
  public static long timestampToTime(CallSite site, long timestamp) {
    return round(site, Timestamps.timeOfDay(timestamp));
  }

  @SqlCast(from = TIMESTAMPTZ, to = TIMESTAMP, context = ASSIGNMENT, volatility = STABLE)
  public static long instantToTimestamp(CallSite site, long instant) {
    return round(site, Timestamps.checked(TimeZones.toLocal(instant, site.zone())));
  }

  @SqlCast(from = TIMESTAMPTZ, to = DATE, context = ASSIGNMENT, volatility = STABLE)
  public static long instantToDate(CallSite site, long instant) {
    return Dates.checked(Timestamps.date(TimeZones.toLocal(instant, site.zone())));
  }

  @SqlCast(from = TIMESTAMPTZ, to = TIME, context = ASSIGNMENT, volatility = STABLE, fails = NEVER)
  public static long instantToTime(CallSite site, long instant) {
    return timestampToTime(site, TimeZones.toLocal(instant, site.zone()));
  }

  @SqlCast(from = TIME, to = INTERVAL, context = IMPLICIT, fails = NEVER)
  public static Interval timeToInterval(long time) {
    return new Interval(0, 0, time);
  }

  @SqlCast(from = INTERVAL, to = TIME, context = ASSIGNMENT, fails = NEVER)
  public static long intervalToTime(CallSite site, Interval interval) {
    return timestampToTime(site, interval.micros());
  }
}
