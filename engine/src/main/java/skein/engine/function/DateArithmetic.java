package skein.engine.function;

import static skein.core.value.Interval.MICROS_PER_DAY;
import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.STABLE;

import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.engine.time.Dates;
import skein.engine.time.Intervals;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// Operators on dates, times, timestamps and intervals.
public final class DateArithmetic {
  private static final String ADD_DAYS = "Adds days.";
  private static final String ADD_INTERVAL =
      "Adds the months, then the days, then the time. A day past the end of a month becomes its last.";
  private static final String ADD_IN_ZONE =
      "Adds months and days on the session's wall clock, and the rest as elapsed time.";
  private static final String ADD_TO_TIME = "Moves a time around the clock.";
  private static final String SUBTRACT_INTERVAL = "Adds the negated interval.";
  private static final String COMBINE = "The timestamp of that day and time.";
  private static final String SCALE =
      "Scales an interval; fractions of months and days pass to the smaller fields.";
  private static final String AGE = "The first minus the second, in years, months, days and time.";

  /// The id of the cast to `interval(p)`.
  public static final String ROUND_INTERVAL = "_round_interval(interval,integer)";

  private DateArithmetic() {}

  @SqlFunction(
      value = {"date + integer -> date", "integer + date -> date"},
      doc = ADD_DAYS)
  public static long addDays(long left, long right) {
    return Dates.checked(left + right);
  }

  @SqlFunction(value = "date - integer -> date", doc = "Subtracts days.")
  public static long subtractDays(long date, long days) {
    return Dates.checked(date - days);
  }

  @SqlFunction(value = "date - date -> integer", fails = NEVER, doc = "The days between.")
  public static long daysBetween(long end, long start) {
    return end - start;
  }

  @SqlFunction(value = "date + time -> timestamp", doc = COMBINE)
  public static long datePlusTime(long date, long time) {
    return Timestamps.of(date, time);
  }

  @SqlFunction(value = "time + date -> timestamp", doc = COMBINE)
  public static long timePlusDate(long time, long date) {
    return Timestamps.of(date, time);
  }

  @SqlFunction(value = "date + interval -> timestamp", doc = ADD_INTERVAL)
  public static long datePlusInterval(long date, Interval interval) {
    return Timestamps.add(date * MICROS_PER_DAY, interval);
  }

  @SqlFunction(value = "interval + date -> timestamp", doc = ADD_INTERVAL)
  public static long intervalPlusDate(Interval interval, long date) {
    return datePlusInterval(date, interval);
  }

  @SqlFunction(value = "date - interval -> timestamp", doc = SUBTRACT_INTERVAL)
  public static long dateMinusInterval(long date, Interval interval) {
    return datePlusInterval(date, Intervals.negate(interval));
  }

  @SqlFunction(value = "timestamp + interval -> timestamp", doc = ADD_INTERVAL)
  public static long timestampPlusInterval(long timestamp, Interval interval) {
    return Timestamps.add(timestamp, interval);
  }

  @SqlFunction(value = "interval + timestamp -> timestamp", doc = ADD_INTERVAL)
  public static long intervalPlusTimestamp(Interval interval, long timestamp) {
    return Timestamps.add(timestamp, interval);
  }

  @SqlFunction(value = "timestamp - interval -> timestamp", doc = SUBTRACT_INTERVAL)
  public static long timestampMinusInterval(long timestamp, Interval interval) {
    return Timestamps.add(timestamp, Intervals.negate(interval));
  }

  @SqlFunction(
      value = {
        "timestamptz + interval -> timestamptz",
        "date_add(timestamptz, interval) -> timestamptz"
      },
      volatility = STABLE,
      doc = ADD_IN_ZONE)
  public static long instantPlusInterval(CallSite site, long instant, Interval interval) {
    return Timestamps.add(instant, interval, site.zone());
  }

  @SqlFunction(
      value = "interval + timestamptz -> timestamptz",
      volatility = STABLE,
      doc = ADD_IN_ZONE)
  public static long intervalPlusInstant(CallSite site, Interval interval, long instant) {
    return Timestamps.add(instant, interval, site.zone());
  }

  @SqlFunction(
      value = {
        "timestamptz - interval -> timestamptz",
        "date_subtract(timestamptz, interval) -> timestamptz"
      },
      volatility = STABLE,
      doc = SUBTRACT_INTERVAL)
  public static long instantMinusInterval(CallSite site, long instant, Interval interval) {
    return Timestamps.add(instant, Intervals.negate(interval), site.zone());
  }

  @SqlFunction(
      value = {"timestamp - timestamp -> interval", "timestamptz - timestamptz -> interval"},
      doc = "The time between, in days of 24 hours and a rest.")
  public static Interval timeBetween(long end, long start) {
    return Timestamps.difference(end, start);
  }

  @SqlFunction(value = "time + interval -> time", fails = NEVER, doc = ADD_TO_TIME)
  public static long timePlusInterval(long time, Interval interval) {
    return Timestamps.timeOfDay(time + interval.micros() % MICROS_PER_DAY);
  }

  @SqlFunction(value = "interval + time -> time", fails = NEVER, doc = ADD_TO_TIME)
  public static long intervalPlusTime(Interval interval, long time) {
    return timePlusInterval(time, interval);
  }

  @SqlFunction(value = "time - interval -> time", fails = NEVER, doc = SUBTRACT_INTERVAL)
  public static long timeMinusInterval(long time, Interval interval) {
    return Timestamps.timeOfDay(time - interval.micros() % MICROS_PER_DAY);
  }

  @SqlFunction(value = "time - time -> interval", fails = NEVER, doc = "The time between.")
  public static Interval timeMinusTime(long end, long start) {
    return new Interval(0, 0, end - start);
  }

  @SqlFunction(value = "interval + interval -> interval", doc = "Adds field by field.")
  public static Interval add(Interval left, Interval right) {
    return Intervals.add(left, right);
  }

  @SqlFunction(value = "interval - interval -> interval", doc = "Subtracts field by field.")
  public static Interval subtract(Interval left, Interval right) {
    return Intervals.subtract(left, right);
  }

  @SqlFunction(value = "- interval -> interval", doc = "Negates each field.")
  public static Interval negate(Interval interval) {
    return Intervals.negate(interval);
  }

  @SqlFunction(value = "interval * double -> interval", doc = SCALE)
  public static Interval intervalTimesNumber(Interval interval, double factor) {
    return Intervals.multiply(interval, factor);
  }

  @SqlFunction(value = "double * interval -> interval", doc = SCALE)
  public static Interval numberTimesInterval(double factor, Interval interval) {
    return Intervals.multiply(interval, factor);
  }

  @SqlFunction(value = "interval / double -> interval", doc = SCALE)
  public static Interval divide(Interval interval, double divisor) {
    return Intervals.divide(interval, divisor);
  }

  @SqlFunction("_round_interval(interval, integer) -> interval")
  public static Interval round(Interval interval, long digits) {
    long step = Decimals.longPowerOfTen((int) Math.max(0, Timestamps.FRACTION_DIGITS - digits));
    long rest = interval.micros() % step;
    long carry = 2 * Math.abs(rest) >= step ? Long.signum(rest) * step : 0;
    return Intervals.add(interval, new Interval(0, 0, carry - rest));
  }

  @SqlFunction(
      value = "justify_hours(interval) -> interval",
      doc = "Turns each 24 hours into a day.")
  public static Interval justifyHours(Interval interval) {
    return Intervals.justifyHours(interval);
  }

  @SqlFunction(
      value = "justify_days(interval) -> interval",
      doc = "Turns each 30 days into a month.")
  public static Interval justifyDays(Interval interval) {
    return Intervals.justifyDays(interval);
  }

  @SqlFunction(
      value = "justify_interval(interval) -> interval",
      doc = "Turns hours into days and days into months, and gives all fields one sign.")
  public static Interval justify(Interval interval) {
    return Intervals.justify(interval);
  }

  @SqlFunction(value = "age(timestamp, timestamp) -> interval", fails = NEVER, doc = AGE)
  public static Interval age(long end, long start) {
    return Timestamps.age(end, start);
  }

  @SqlFunction(
      value = "age(timestamptz, timestamptz) -> interval",
      volatility = STABLE,
      fails = NEVER,
      doc = AGE)
  public static Interval ageInZone(CallSite site, long end, long start) {
    return Timestamps.age(
        TimeZones.toLocal(end, site.zone()), TimeZones.toLocal(start, site.zone()));
  }

  @SqlFunction(
      value = "age(timestamp) -> interval",
      volatility = STABLE,
      fails = NEVER,
      doc = "The age at the start of today.")
  public static Interval ageToday(CallSite site, long start) {
    return Timestamps.age(DateCasts.instantToDate(site, site.nowMicros()) * MICROS_PER_DAY, start);
  }

  @SqlFunction(
      value = "age(timestamptz) -> interval",
      volatility = STABLE,
      fails = NEVER,
      doc = "The age at the start of today.")
  public static Interval ageTodayInZone(CallSite site, long start) {
    return ageToday(site, TimeZones.toLocal(start, site.zone()));
  }

  @SqlFunction(
      value = "date_add(timestamptz, interval, text) -> timestamptz",
      doc = "Adds on the wall clock of the named zone.")
  public static long addInZone(
      TimeZoneArgument state, long instant, Interval interval, Bytes zone) {
    return Timestamps.add(instant, interval, state.from(zone));
  }

  @SqlFunction(
      value = "date_subtract(timestamptz, interval, text) -> timestamptz",
      doc = "Subtracts on the wall clock of the named zone.")
  public static long subtractInZone(
      TimeZoneArgument state, long instant, Interval interval, Bytes zone) {
    return addInZone(state, instant, Intervals.negate(interval), zone);
  }

  @SqlFunction(
      value = {
        "isfinite(date) -> boolean",
        "isfinite(timestamp) -> boolean",
        "isfinite(timestamptz) -> boolean",
        "isfinite(interval) -> boolean"
      },
      fails = NEVER,
      doc = "True, since these types have no infinity.")
  public static boolean isFinite(Datum value) {
    return true;
  }
}
