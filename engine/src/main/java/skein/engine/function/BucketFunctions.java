package skein.engine.function;

import static skein.core.value.Interval.MICROS_PER_DAY;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.time.Buckets;
import skein.engine.time.Intervals;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// `time_bucket`, with the signatures of TimescaleDB.
public final class BucketFunctions {
  private static final String PLAIN =
      "The start of the bucket that holds the value. Buckets count from Monday 2000-01-03, those of months from January 2000, and a `timestamptz` in UTC.";
  private static final String ORIGIN = "Counts the buckets from an origin.";
  private static final String OFFSET = "Shifts the buckets by an offset.";
  private static final String ZONE = "Counts the buckets on the wall clock of a zone.";
  private static final String INTEGERS = "Rounds down to a multiple of the width, plus an offset.";

  private BucketFunctions() {}

  @SqlFunction(
      value = {
        "time_bucket(interval, timestamp) -> timestamp",
        "time_bucket(interval, timestamptz) -> timestamptz"
      },
      doc = PLAIN)
  @Parameters("bucket_width, ts")
  public static long bucket(Interval width, long timestamp) {
    return Buckets.floor(width, timestamp);
  }

  @SqlFunction(
      value = {
        "time_bucket(interval, timestamp, timestamp) -> timestamp",
        "time_bucket(interval, timestamptz, timestamptz) -> timestamptz"
      },
      doc = ORIGIN)
  @Parameters("bucket_width, ts, origin")
  public static long bucketFrom(Interval width, long timestamp, long origin) {
    return Buckets.floor(width, timestamp, origin);
  }

  @SqlFunction(
      value = {
        "time_bucket(interval, timestamp, interval) -> timestamp",
        "time_bucket(interval, timestamptz, interval) -> timestamptz"
      },
      doc = OFFSET)
  @Parameters("bucket_width, ts, offset")
  public static long shiftedBucket(Interval width, long timestamp, Interval offset) {
    return Timestamps.add(
        bucket(width, Timestamps.add(timestamp, Intervals.negate(offset))), offset);
  }

  @SqlFunction(value = "time_bucket(interval, date) -> date", doc = PLAIN)
  @Parameters("bucket_width, ts")
  public static long dateBucket(Interval width, long date) {
    return Timestamps.date(bucket(wholeDays(width), date * MICROS_PER_DAY));
  }

  @SqlFunction(value = "time_bucket(interval, date, date) -> date", doc = ORIGIN)
  @Parameters("bucket_width, ts, origin")
  public static long dateBucketFrom(Interval width, long date, long origin) {
    return Timestamps.date(
        bucketFrom(wholeDays(width), date * MICROS_PER_DAY, origin * MICROS_PER_DAY));
  }

  @SqlFunction(value = "time_bucket(interval, date, interval) -> date", doc = OFFSET)
  @Parameters("bucket_width, ts, offset")
  public static long shiftedDateBucket(Interval width, long date, Interval offset) {
    return Timestamps.date(shiftedBucket(wholeDays(width), date * MICROS_PER_DAY, offset));
  }

  private static Interval wholeDays(Interval width) {
    if (width.micros() % MICROS_PER_DAY != 0) {
      throw Errors.invalidParameter("the width of a bucket of dates must be a multiple of a day");
    }
    return width;
  }

  @SqlFunction(value = "time_bucket(interval, timestamptz, text) -> timestamptz", doc = ZONE)
  @Parameters("bucket_width, ts, timezone")
  public static long bucketInZone(
      TimeZoneArgument state, Interval width, long instant, Bytes name) {
    ZoneId zone = state.from(name);
    return TimeZones.toInstant(bucket(width, TimeZones.toLocal(instant, zone)), zone);
  }

  @SqlFunction(
      value = {
        "time_bucket(interval, timestamptz, text, timestamptz) -> timestamptz",
        "time_bucket(interval, timestamptz, text, timestamptz, interval) -> timestamptz"
      },
      acceptsNulls = true,
      doc = ZONE)
  @Parameters("bucket_width, ts, timezone, origin = NULL, offset = NULL")
  public static @Nullable Long movedBucketInZone(
      TimeZoneArgument state,
      @Nullable Interval width,
      long instant,
      @Nullable Bytes name,
      @Nullable Datum[] moves) {
    if (width == null || name == null) {
      return null;
    }
    ZoneId zone = state.from(name);
    Datum origin = moves[0];
    Interval offset =
        moves.length > 1 && moves[1] instanceof Int128 bits ? Interval.of(bits) : Intervals.ZERO;
    long local = Timestamps.add(TimeZones.toLocal(instant, zone), Intervals.negate(offset));
    long start =
        origin == null
            ? bucket(width, local)
            : bucketFrom(width, local, TimeZones.toLocal(origin.asLong(), zone));
    return TimeZones.toInstant(Timestamps.add(start, offset), zone);
  }

  @SqlFunction(
      value = {"time_bucket(integer, integer) -> integer", "time_bucket(bigint, bigint) -> bigint"},
      doc = INTEGERS)
  @Parameters("bucket_width, ts")
  public static long integerBucket(CallSite site, long width, long value) {
    return shiftedIntegerBucket(site, width, value, 0);
  }

  @SqlFunction(
      value = {
        "time_bucket(integer, integer, integer) -> integer",
        "time_bucket(bigint, bigint, bigint) -> bigint"
      },
      doc = INTEGERS)
  @Parameters("bucket_width, ts, offset")
  public static long shiftedIntegerBucket(CallSite site, long width, long value, long offset) {
    long past = Math.floorMod(value, Buckets.positive(width)) - Math.floorMod(offset, width);
    long start = value - (past < 0 ? past + width : past);
    if (start > value
        || (start < Integer.MIN_VALUE && site.resultType().kind() == TypeKind.INTEGER)) {
      throw Errors.outOfRange(site.resultType().kind());
    }
    return start;
  }
}
