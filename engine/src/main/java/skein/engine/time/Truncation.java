package skein.engine.time;

import static skein.core.value.Interval.MICROS_PER_DAY;

import java.time.ZoneId;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.Interval;

/// Rounds timestamps and intervals down to a unit or to a grid.
public final class Truncation {
  private Truncation() {}

  public static long ofTimestamp(DateUnit unit, long timestamp) {
    if (unit.isShorterThan(DateUnit.WEEK)) {
      return timestamp - Math.floorMod(timestamp, unit.micros());
    }
    long date = Timestamps.date(timestamp);
    long year = Dates.year(date);
    long first =
        switch (unit) {
          case WEEK -> date - Dates.dayOfWeek(date) + 1;
          case MONTH -> date - Dates.day(date) + 1;
          case QUARTER -> Dates.of(year, (Dates.month(date) - 1) / 3 * 3 + 1, 1);
          case YEAR -> Dates.of(year, 1, 1);
          case DECADE -> Dates.of(year - Math.floorMod(year, 10), 1, 1);
          case CENTURY -> Dates.of(year - Math.floorMod(year - 1, 100), 1, 1);
          case MILLENNIUM -> Dates.of(year - Math.floorMod(year - 1, 1000), 1, 1);
          default -> throw unit.notSupportedFor(TypeKind.TIMESTAMP);
        };
    return Timestamps.of(first, 0);
  }

  public static long ofInstant(DateUnit unit, long instant, ZoneId zone) {
    long local = TimeZones.toLocal(instant, zone);
    long truncated = ofTimestamp(unit, local);
    // Within a day the offset is kept, so the two passes of a repeated hour stay apart.
    return unit.isShorterThan(DateUnit.DAY)
        ? instant - (local - truncated)
        : TimeZones.toInstant(truncated, zone);
  }

  public static Interval ofInterval(DateUnit unit, Interval interval) {
    return switch (unit) {
      case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
          new Interval(
              interval.months(),
              interval.days(),
              interval.micros() - interval.micros() % unit.micros());
      case DAY -> new Interval(interval.months(), interval.days(), 0);
      case MONTH, QUARTER, YEAR, DECADE, CENTURY, MILLENNIUM ->
          new Interval(interval.months() - interval.months() % unit.months(), 0, 0);
      default -> throw unit.notSupportedFor(TypeKind.INTERVAL);
    };
  }

  /// The start of the bin that holds `timestamp`, among bins of length `stride` that have an edge
  /// at `origin`.
  public static long toBin(Interval stride, long timestamp, long origin) {
    if (stride.months() != 0) {
      throw SqlError.unsupported("binning timestamps into intervals of months or years");
    }
    Int128 span = stride.span();
    if (!span.fitsLong() || span.low() <= 0) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "stride must be greater than zero and less than %d days",
          Long.MAX_VALUE / MICROS_PER_DAY);
    }
    return Timestamps.plus(
        timestamp, -Math.floorMod(Intervals.subtractMicros(timestamp, origin), span.low()));
  }
}
