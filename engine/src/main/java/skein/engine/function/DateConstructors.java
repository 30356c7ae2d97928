package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.STABLE;
import static skein.engine.function.Volatility.VOLATILE;
import static skein.engine.time.Timestamps.MICROS_PER_HOUR;
import static skein.engine.time.Timestamps.MICROS_PER_MINUTE;
import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.core.value.Interval;
import skein.engine.time.Dates;
import skein.engine.time.Intervals;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// The current time, and dates, times and intervals from their fields.
public final class DateConstructors {
  private static final String MAKE_INSTANT =
      "From year, month, day, hour, minute and seconds, in the session's time zone or the named one.";

  private DateConstructors() {}

  @SqlFunction(
      value = {
        "now() -> timestamptz",
        "transaction_timestamp() -> timestamptz",
        "statement_timestamp() -> timestamptz"
      },
      volatility = STABLE,
      fails = NEVER,
      doc = "When the statement began; also `current_timestamp`.")
  public static long now(CallSite site) {
    return site.nowMicros();
  }

  @SqlFunction(
      value = "clock_timestamp() -> timestamptz",
      volatility = VOLATILE,
      fails = NEVER,
      doc = "The time of the call.")
  public static long clock() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  @SqlFunction(
      value = "current_date() -> date",
      volatility = STABLE,
      fails = NEVER,
      doc = "`current_date`: the date of `now()`.")
  public static long currentDate(CallSite site) {
    return Timestamps.date(localTimestamp(site));
  }

  @SqlFunction(
      value = "localtimestamp() -> timestamp",
      volatility = STABLE,
      fails = NEVER,
      doc = "`localtimestamp`: the session's wall clock at `now()`.")
  public static long localTimestamp(CallSite site) {
    return TimeZones.toLocal(site.nowMicros(), site.zone());
  }

  @SqlFunction(
      value = "localtime() -> time",
      volatility = STABLE,
      fails = NEVER,
      doc = "`localtime`: the time of day of `now()`.")
  public static long localTime(CallSite site) {
    return Timestamps.timeOfDay(localTimestamp(site));
  }

  @SqlFunction(
      value = "make_date(integer, integer, integer) -> date",
      doc = "From year, month and day; a negative year is BC.")
  @Parameters("year, month, day")
  public static long makeDate(long year, long month, long day) {
    long properYear = year < 0 ? year + 1 : year;
    if (year == 0 || !Dates.isValid(properYear, month, day)) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "date field value out of range: %d-%02d-%02d",
          year,
          month,
          day);
    }
    return Dates.checked(Dates.of(properYear, (int) month, (int) day));
  }

  @SqlFunction(
      value = "make_time(integer, integer, double) -> time",
      doc = "From hour, minute and seconds.")
  @Parameters("hour, min, sec")
  public static long makeTime(long hour, long minute, double seconds) {
    long time =
        seconds <= 60
            ? Timestamps.timeOfDay(hour, minute, (long) Math.rint(seconds * MICROS_PER_SECOND))
            : -1;
    if (time < 0) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "time field value out of range: %d:%02d:%s",
          hour,
          minute,
          seconds);
    }
    return time;
  }

  @SqlFunction(
      value = "make_timestamp(integer, integer, integer, integer, integer, double) -> timestamp",
      doc = "From year, month, day, hour, minute and seconds.")
  @Parameters("year, month, mday, hour, min, sec")
  public static long makeTimestamp(
      long year, long month, long day, long hour, long minute, double seconds) {
    return Timestamps.of(makeDate(year, month, day), makeTime(hour, minute, seconds));
  }

  @SqlFunction(
      value =
          "make_timestamptz(integer, integer, integer, integer, integer, double) -> timestamptz",
      volatility = STABLE,
      doc = MAKE_INSTANT)
  @Parameters("year, month, mday, hour, min, sec")
  public static long makeInstant(
      CallSite site, long year, long month, long day, long hour, long minute, double seconds) {
    return TimeZones.toInstant(makeTimestamp(year, month, day, hour, minute, seconds), site.zone());
  }

  @SqlFunction(
      value =
          "make_timestamptz(integer, integer, integer, integer, integer, double, text) -> timestamptz",
      doc = MAKE_INSTANT)
  @Parameters("year, month, mday, hour, min, sec, timezone")
  public static long makeInstantInZone(
      long year, long month, long day, long hour, long minute, double seconds, String zone) {
    long local = makeTimestamp(year, month, day, hour, minute, seconds);
    // A bare offset counts to the east here, and in a zone's name to the west.
    boolean isOffset = zone.startsWith("+") || zone.startsWith("-");
    ZoneId named = TimeZones.parse(zone);
    return TimeZones.toInstant(
        local, isOffset ? TimeZones.ofSeconds(-TimeZones.offsetSeconds(0, named)) : named);
  }

  @SqlFunction(
      value = {
        "make_interval() -> interval",
        "make_interval(integer) -> interval",
        "make_interval(integer, integer) -> interval",
        "make_interval(integer, integer, integer) -> interval",
        "make_interval(integer, integer, integer, integer) -> interval",
        "make_interval(integer, integer, integer, integer, integer) -> interval",
        "make_interval(integer, integer, integer, integer, integer, integer) -> interval",
        "make_interval(integer, integer, integer, integer, integer, integer, double) -> interval"
      },
      doc =
          "From `years`, `months`, `weeks`, `days`, `hours`, `mins` and `secs`, each 0 unless given.")
  @Parameters("years = 0, months = 0, weeks = 0, days = 0, hours = 0, mins = 0, secs = 0")
  public static Interval makeInterval(Datum[] given) {
    var fields = new Datum[7];
    Arrays.setAll(fields, index -> index < given.length ? given[index] : Datum.of(0));
    long clock = fields[4].asLong() * MICROS_PER_HOUR + fields[5].asLong() * MICROS_PER_MINUTE;
    return Intervals.add(
        Intervals.of(
            fields[0].asLong() * 12 + fields[1].asLong(),
            fields[2].asLong() * 7 + fields[3].asLong(),
            clock),
        new Interval(0, 0, Intervals.whole(Math.rint(fields[6].asDouble() * MICROS_PER_SECOND))));
  }

  @SqlFunction(
      value = "to_timestamp(double) -> timestamptz",
      doc = "From seconds since 1970-01-01 00:00 UTC.")
  public static long fromEpoch(double seconds) {
    if (!((Math.abs(seconds) + 1) * MICROS_PER_SECOND < 0x1p63)) {
      throw Timestamps.outOfRange();
    }
    return Timestamps.plus(
        ((long) seconds) * MICROS_PER_SECOND, (long) Math.rint(seconds % 1 * MICROS_PER_SECOND));
  }
}
