package skein.engine.time;

import com.google.common.collect.ImmutableList;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Interval;

/// What can be extracted from a date, time or interval. Those up to [#MILLENNIUM] are also lengths
/// of time, in rising order.
public enum DateUnit {
  MICROSECOND("us", "usec", "usecs", "usecond", "useconds", "microseconds"),
  MILLISECOND("ms", "msec", "msecs", "msecond", "mseconds", "milliseconds"),
  SECOND("s", "sec", "secs", "seconds"),
  MINUTE("m", "min", "mins", "minutes"),
  HOUR("h", "hr", "hrs", "hours"),
  DAY("d", "days"),
  WEEK("w", "weeks"),
  MONTH("mon", "mons", "months"),
  QUARTER("qtr"),
  YEAR("y", "yr", "yrs", "years"),
  DECADE("dec", "decs", "decades"),
  CENTURY("c", "cent", "centuries"),
  MILLENNIUM("mil", "mils", "millennia", "millenniums"),
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  JULIAN,
  EPOCH,
  TIMEZONE,
  TIMEZONE_HOUR,
  TIMEZONE_MINUTE;

  private static final Map<String, DateUnit> BY_NAME = new HashMap<>();

  static {
    for (DateUnit unit : values()) {
      BY_NAME.put(unit.name().toLowerCase(Locale.ROOT), unit);
      unit.otherNames.forEach(name -> BY_NAME.put(name, unit));
    }
  }

  private final ImmutableList<String> otherNames;

  DateUnit(String... otherNames) {
    this.otherNames = ImmutableList.copyOf(otherNames);
  }

  public static @Nullable DateUnit find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  /// @param kind the type that the unit is to be applied to
  public static DateUnit parse(String name, TypeKind kind) {
    DateUnit unit = find(name);
    if (unit == null) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "unit \"%s\" not recognized for type %s",
          name,
          kind.sqlName());
    }
    return unit;
  }

  public boolean isShorterThan(DateUnit other) {
    return compareTo(other) < 0;
  }

  /// The length of a unit up to [#WEEK]; otherwise 0.
  public long micros() {
    return switch (this) {
      case MICROSECOND -> 1;
      case MILLISECOND -> 1000;
      case SECOND -> Timestamps.MICROS_PER_SECOND;
      case MINUTE -> Timestamps.MICROS_PER_MINUTE;
      case HOUR -> Timestamps.MICROS_PER_HOUR;
      case DAY -> Interval.MICROS_PER_DAY;
      case WEEK -> 7 * Interval.MICROS_PER_DAY;
      default -> 0;
    };
  }

  /// The length of a unit from [#MONTH] to [#MILLENNIUM]; otherwise 0.
  public int months() {
    return switch (this) {
      case MONTH -> 1;
      case QUARTER -> 3;
      case YEAR -> 12;
      case DECADE -> 120;
      case CENTURY -> 1200;
      case MILLENNIUM -> 12_000;
      default -> 0;
    };
  }

  SqlError notSupportedFor(TypeKind kind) {
    return SqlError.of(
        SqlState.FEATURE_NOT_SUPPORTED,
        "unit \"%s\" not supported for type %s",
        name().toLowerCase(Locale.ROOT),
        kind.sqlName());
  }
}
