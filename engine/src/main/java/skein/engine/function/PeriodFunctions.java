package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.STABLE;

import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.time.Timestamps;

/// OVERLAPS.
public final class PeriodFunctions {
  private static final String OVERLAPS =
      "`(a, b) OVERLAPS (c, d)`: whether two periods, each without its end, share a moment. An interval is a period's length.";

  private PeriodFunctions() {}

  @SqlFunction(
      value = {
        "overlaps(timestamp, timestamp, timestamp, timestamp) -> boolean",
        "overlaps(timestamptz, timestamptz, timestamptz, timestamptz) -> boolean",
        "overlaps(time, time, time, time) -> boolean"
      },
      acceptsNulls = true,
      fails = NEVER,
      doc = OVERLAPS)
  public static @Nullable Boolean overlaps(
      @Nullable Long first, @Nullable Long second, @Nullable Long third, @Nullable Long fourth) {
    Period left = Period.between(first, second);
    Period right = Period.between(third, fourth);
    if (left == null || right == null) {
      return null;
    }
    Period earlier = left.start() < right.start() ? left : right;
    long laterStart = Math.max(left.start(), right.start());
    if (earlier.end() != null && laterStart < earlier.end() && earlier.start() < laterStart) {
      return true;
    }
    return (left.end() == null || right.end() == null) ? null : left.start() == right.start();
  }

  @SqlFunction(
      value = {
        "overlaps(timestamp, interval, timestamp, interval) -> boolean",
        "overlaps(timestamp, interval, timestamp, timestamp) -> boolean",
        "overlaps(timestamp, timestamp, timestamp, interval) -> boolean",
        "overlaps(timestamptz, interval, timestamptz, interval) -> boolean",
        "overlaps(timestamptz, interval, timestamptz, timestamptz) -> boolean",
        "overlaps(timestamptz, timestamptz, timestamptz, interval) -> boolean",
        "overlaps(time, interval, time, interval) -> boolean",
        "overlaps(time, interval, time, time) -> boolean",
        "overlaps(time, time, time, interval) -> boolean"
      },
      acceptsNulls = true,
      volatility = STABLE,
      doc = OVERLAPS)
  public static @Nullable Boolean overlapsWithLengths(
      CallSite site,
      @Nullable Long first,
      @Nullable Datum second,
      @Nullable Long third,
      @Nullable Datum fourth) {
    return overlaps(first, end(site, 0, first, second), third, end(site, 2, third, fourth));
  }

  /// @param argument the position of `start`
  private static @Nullable Long end(
      CallSite site, int argument, @Nullable Long start, @Nullable Datum given) {
    if (given == null || site.argumentTypes().get(argument + 1).kind() != TypeKind.INTERVAL) {
      return given == null ? null : given.asLong();
    }
    if (start == null) {
      return null;
    }
    Interval length = Interval.of((Int128) given);
    return switch (site.argumentTypes().get(argument).kind()) {
      case TIME -> Timestamps.timeOfDay(start + Timestamps.timeOfDay(length.micros()));
      case TIMESTAMPTZ -> Timestamps.add(start, length, site.zone());
      default -> Timestamps.add(start, length);
    };
  }

  private record Period(long start, @Nullable Long end) {
    static @Nullable Period between(@Nullable Long one, @Nullable Long other) {
      if (one == null) {
        return other == null ? null : new Period(other, null);
      }
      return other == null
          ? new Period(one, null)
          : new Period(Math.min(one, other), Math.max(one, other));
    }
  }
}
