package skein.engine.time;

import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Finds time zones by name, and converts between instants and their wall clocks.
public final class TimeZones {
  private static final int MAX_OFFSET_SECONDS = 16 * 3600 - 1;
  private static final Pattern POSIX =
      Pattern.compile("(?:[a-z]{3,})?([+-]?)(\\d{1,2})(?::([0-5]\\d)(?::([0-5]\\d))?)?");
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(\\.\\d+)?");

  /// An abbreviation is a fixed offset, even where a zone has the same name.
  private static final String ABBREVIATIONS =
      """
      z+00 utc+00 gmt+00 wet+00 bst+01 cet+01 wat+01 cest+02 eet+02 sast+02 ist+02 eest+03 msk+03
      eat+03 pkt+05 hkt+08 sgt+08 awst+08 jst+09 kst+09 acst+09:30 acdt+10:30 aest+10 aedt+11
      nzst+12 nzdt+13 ndt-02:30 brt-03 adt-03 nst-03:30 ast-04 edt-04 est-05 cdt-05 cst-06 mdt-06
      mst-07 pdt-07 pst-08 akdt-08 akst-09 hst-10
      """;

  private TimeZones() {}

  /// Loaded only when a zone is first named.
  private static final class Names {
    static final Map<String, String> IDS = new HashMap<>();

    static {
      ZoneId.getAvailableZoneIds().forEach(id -> IDS.put(id.toLowerCase(Locale.ROOT), id));
      Pattern.compile("([a-z]+)(\\S+)")
          .matcher(ABBREVIATIONS)
          .results()
          .forEach(entry -> IDS.put(entry.group(1), entry.group(2)));
    }
  }

  /// The zone of an IANA name, an abbreviation, or a POSIX offset, in which `UTC+3` lies to the
  /// west.
  public static ZoneId parse(String name) {
    ZoneId zone = find(name);
    if (zone == null) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "time zone \"%s\" not recognized", name);
    }
    return zone;
  }

  /// As [#parse], but for `SET TIME ZONE`: a bare number counts hours to the east, and `CET` is the
  /// zone of that name, which has summer time.
  public static ZoneId parseSetting(String name) {
    if (HOURS.matcher(name).matches()) {
      return ofSeconds(Math.round(Double.parseDouble(name) * 3600));
    }
    String upperCase = name.toUpperCase(Locale.ROOT);
    return ZoneId.getAvailableZoneIds().contains(upperCase) ? ZoneId.of(upperCase) : parse(name);
  }

  public static @Nullable ZoneId find(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    String id = Names.IDS.get(lowerCase);
    if (id != null) {
      return ZoneId.of(id);
    }
    Matcher posix = POSIX.matcher(lowerCase);
    if (!posix.matches()) {
      return null;
    }
    long seconds = 0;
    for (int group = 2; group <= 4; group++) {
      seconds =
          seconds * 60 + (posix.group(group) == null ? 0 : Integer.parseInt(posix.group(group)));
    }
    return ofSeconds(posix.group(1).equals("-") ? seconds : -seconds);
  }

  /// The zone that is so many seconds east of Greenwich.
  public static ZoneOffset ofSeconds(long seconds) {
    if (seconds < -MAX_OFFSET_SECONDS || seconds > MAX_OFFSET_SECONDS) {
      throw SqlError.of(
          SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE, "time zone displacement out of range");
    }
    return ZoneOffset.ofTotalSeconds((int) seconds);
  }

  public static int offsetSeconds(long instant, ZoneId zone) {
    if (zone instanceof ZoneOffset fixed) {
      return fixed.getTotalSeconds();
    }
    return zone.getRules()
        .getOffset(Instant.ofEpochSecond(Math.floorDiv(instant, MICROS_PER_SECOND)))
        .getTotalSeconds();
  }

  public static long toLocal(long instant, ZoneId zone) {
    return instant + offsetSeconds(instant, zone) * MICROS_PER_SECOND;
  }

  /// A wall-clock time that the zone skips is read with the offset from before the change, and one
  /// that it repeats with the offset from after.
  public static long toInstant(long local, ZoneId zone) {
    return Timestamps.plus(local, -localOffsetSeconds(local, zone) * MICROS_PER_SECOND);
  }

  private static int localOffsetSeconds(long local, ZoneId zone) {
    if (zone instanceof ZoneOffset || zone.getRules().isFixedOffset()) {
      return offsetSeconds(0, zone);
    }
    ZoneRules rules = zone.getRules();
    var clock =
        LocalDateTime.ofEpochSecond(Math.floorDiv(local, MICROS_PER_SECOND), 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = rules.getTransition(clock);
    if (change == null) {
      return rules.getOffset(clock).getTotalSeconds();
    }
    return (change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter()).getTotalSeconds();
  }
}
