package skein.engine.function;

import static skein.core.value.Interval.MICROS_PER_DAY;
import static skein.engine.function.Failure.ON_BAD_UNIT;
import static skein.engine.function.Volatility.STABLE;
import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.ZoneId;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.engine.time.DateUnit;
import skein.engine.time.Extraction;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;
import skein.engine.time.Truncation;

/// Takes dates, times and intervals apart, rounds them down, and moves them between time zones.
public final class DateFieldFunctions {
  private static final String EXTRACT =
      "`extract(unit FROM value)`: a field, such as `year`, `dow`, `week` or `epoch`.";
  private static final String DATE_PART = "As `extract`, in double precision.";
  private static final String TRUNCATE =
      "Rounds down to a unit, from `microsecond` to `millennium`.";
  private static final String TO_LOCAL =
      "`value AT TIME ZONE zone`: the zone's wall clock at an instant.";
  private static final String TO_INSTANT =
      "`value AT TIME ZONE zone`: the instant at which the zone's wall clock shows the value.";

  private DateFieldFunctions() {}

  /// The unit that a call's first argument names, for the type of its second.
  public static final class Unit implements CallState {
    private final CallSite site;
    private final TypeKind kind;
    private final Prepared<DateUnit> unit;
    private final Prepared<ZoneId> namedZone;

    /// Whether the result type was chosen for the unit, as it is if that is a constant.
    private final boolean hasOwnScale;

    public Unit(CallSite site) {
      this.site = site;
      kind = site.argumentTypes().get(1).kind();
      unit = new Prepared<>(site, 0, name -> DateUnit.parse(name.toString(), kind));
      namedZone = new Prepared<>(site, 2, name -> TimeZones.parse(name.toString()));
      hasOwnScale = site.resultType().precision() != SqlType.UNLIMITED;
    }

    private long extract(Bytes name, long value) {
      DateUnit field = unit.from(name);
      if (kind == TypeKind.DATE) {
        return Extraction.fromDate(field, value);
      }
      return switch (kind) {
        case TIME -> Extraction.fromTime(field, value);
        case TIMESTAMPTZ -> Extraction.fromInstant(field, value, site.zone());
        default -> Extraction.fromTimestamp(field, value);
      };
    }

    private Int128 toNumeric(Bytes name, Int128 extracted) {
      return Decimals.rescale(
          extracted, site.resultType().scale() - Extraction.scale(unit.from(name), kind));
    }

    private double toDouble(Bytes name, Int128 extracted) {
      return Decimals.toDouble(extracted, Extraction.scale(unit.from(name), kind));
    }
  }

  /// The zone that a call's first argument names.
  public static final class Zone implements CallState {
    private final Prepared<ZoneId> zone;

    public Zone(CallSite site) {
      zone = new Prepared<>(site, 0, name -> TimeZones.parse(name.toString()));
    }
  }

  @SqlFunction(
      value = {
        "extract(text, date) -> numeric",
        "extract(text, time) -> numeric",
        "extract(text, timestamp) -> numeric"
      },
      rule = TypeRule.EXTRACTED,
      fails = ON_BAD_UNIT,
      doc = EXTRACT)
  public static Int128 extract(Unit state, Bytes unit, long value) {
    return state.toNumeric(unit, Int128.of(state.extract(unit, value)));
  }

  @Narrow("extract")
  public static long extractNarrow(Unit state, Bytes unit, long value) {
    return state.hasOwnScale
        ? state.extract(unit, value)
        : extract(state, unit, value).longValueExact();
  }

  @SqlFunction(
      value = "extract(text, timestamptz) -> numeric",
      rule = TypeRule.EXTRACTED,
      volatility = STABLE,
      fails = ON_BAD_UNIT,
      doc = EXTRACT)
  public static Int128 extractInZone(Unit state, Bytes unit, long instant) {
    return extract(state, unit, instant);
  }

  @Narrow("extractInZone")
  public static long extractInZoneNarrow(Unit state, Bytes unit, long instant) {
    return extractNarrow(state, unit, instant);
  }

  @SqlFunction(
      value = "extract(text, interval) -> numeric",
      rule = TypeRule.EXTRACTED,
      fails = ON_BAD_UNIT,
      doc = EXTRACT)
  public static Int128 extractFromInterval(Unit state, Bytes unit, Interval interval) {
    return state.toNumeric(unit, Extraction.fromInterval(state.unit.from(unit), interval));
  }

  @SqlFunction(
      value = {"date_part(text, time) -> double", "date_part(text, timestamp) -> double"},
      fails = ON_BAD_UNIT,
      doc = DATE_PART)
  public static double part(Unit state, Bytes unit, long value) {
    return state.toDouble(unit, Int128.of(state.extract(unit, value)));
  }

  @SqlFunction(value = "date_part(text, date) -> double", fails = ON_BAD_UNIT, doc = DATE_PART)
  public static double partOfDate(Unit state, Bytes unit, long date) {
    DateUnit field = state.unit.from(unit);
    return Decimals.toDouble(
        Extraction.fromTimestamp(field, date * MICROS_PER_DAY),
        Extraction.scale(field, TypeKind.TIMESTAMP));
  }

  @SqlFunction(
      value = "date_part(text, timestamptz) -> double",
      volatility = STABLE,
      fails = ON_BAD_UNIT,
      doc = DATE_PART)
  public static double partInZone(Unit state, Bytes unit, long instant) {
    return part(state, unit, instant);
  }

  @SqlFunction(value = "date_part(text, interval) -> double", fails = ON_BAD_UNIT, doc = DATE_PART)
  public static double partOfInterval(Unit state, Bytes unit, Interval interval) {
    return state.toDouble(unit, Extraction.fromInterval(state.unit.from(unit), interval));
  }

  @SqlFunction(value = "date_trunc(text, timestamp) -> timestamp", doc = TRUNCATE)
  public static long truncate(Unit state, Bytes unit, long timestamp) {
    return Truncation.ofTimestamp(state.unit.from(unit), timestamp);
  }

  @SqlFunction(
      value = "date_trunc(text, timestamptz) -> timestamptz",
      volatility = STABLE,
      doc = TRUNCATE)
  public static long truncateInZone(Unit state, Bytes unit, long instant) {
    return Truncation.ofInstant(state.unit.from(unit), instant, state.site.zone());
  }

  @SqlFunction(
      value = "date_trunc(text, timestamptz, text) -> timestamptz",
      doc = "Rounds down on the wall clock of the named zone.")
  public static long truncateInNamedZone(Unit state, Bytes unit, long instant, Bytes zone) {
    return Truncation.ofInstant(state.unit.from(unit), instant, state.namedZone.from(zone));
  }

  @SqlFunction(
      value = "date_trunc(text, interval) -> interval",
      fails = ON_BAD_UNIT,
      doc = TRUNCATE)
  public static Interval truncateInterval(Unit state, Bytes unit, Interval interval) {
    return Truncation.ofInterval(state.unit.from(unit), interval);
  }

  @SqlFunction(
      value = {
        "date_bin(interval, timestamp, timestamp) -> timestamp",
        "date_bin(interval, timestamptz, timestamptz) -> timestamptz"
      },
      doc =
          "`date_bin(stride, value, origin)`: rounds down to a whole number of strides from the origin.")
  public static long bin(Interval stride, long timestamp, long origin) {
    return Truncation.toBin(stride, timestamp, origin);
  }

  @SqlFunction(value = "timezone(text, timestamptz) -> timestamp", doc = TO_LOCAL)
  public static long toLocal(Zone state, Bytes zone, long instant) {
    return Timestamps.checked(TimeZones.toLocal(instant, state.zone.from(zone)));
  }

  @SqlFunction(value = "timezone(interval, timestamptz) -> timestamp", doc = TO_LOCAL)
  public static long toLocalByOffset(Interval offset, long instant) {
    return Timestamps.checked(TimeZones.toLocal(instant, zoneOf(offset)));
  }

  @SqlFunction(value = "timezone(text, timestamp) -> timestamptz", doc = TO_INSTANT)
  public static long toInstant(Zone state, Bytes zone, long local) {
    return TimeZones.toInstant(local, state.zone.from(zone));
  }

  @SqlFunction(value = "timezone(interval, timestamp) -> timestamptz", doc = TO_INSTANT)
  public static long toInstantByOffset(Interval offset, long local) {
    return TimeZones.toInstant(local, zoneOf(offset));
  }

  private static ZoneId zoneOf(Interval offset) {
    if (offset.months() != 0 || offset.days() != 0) {
      throw Errors.invalidParameter(
          "an interval that is a time zone must not include months or days");
    }
    return TimeZones.ofSeconds(offset.micros() / MICROS_PER_SECOND);
  }
}
