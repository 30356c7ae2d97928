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
      acdt+10:30 acsst+10:30 acst+09:30 act-05 acwst+08:45 adt-03 aedt+11 aesst+11 aest+10
      aft+04:30 akdt-08 akst-09 almst+07 almt+06 amst+04 amt-04 anast+12 anat+12 arst-03 art-03
      ast-04 awsst+09 awst+08 azost+00 azot-01 azst+04 azt+04 bdst+02 bdt+06 bnt+08 bort+08
      bot-04 bra-03 brst-02 brt-03 bst+01 btt+06 cadt+10:30 cast+09:30 cct+08 cdt-05 cest+02
      cet+01 cetdst+02 chadt+13:45 chast+12:45 chut+10 ckt-10 clst-03 clt-03 cot-05 cst-06 cxt+07
      davt+07 ddut+10 easst-05 east-05 eat+03 edt-04 eest+03 eet+02 eetdst+03 egst+00 egt-01
      est-05 fet+03 fjst+13 fjt+12 fkst-03 fkt-03 fnst-01 fnt-02 galt-06 gamt-09 gest+04 get+04
      gft-03 gilt+12 gmt+00 gyt-04 hkt+08 hst-10 ict+07 idt+03 iot+06 irkst+08 irkt+08 irt+03:30
      ist+02 jayt+09 jst+09 kdt+10 kgst+06 kgt+06 kost+11 krast+07 krat+07 kst+09 lhdt+11
      lhst+10:30 ligt+10 lint+14 lkt+05:30 magst+11 magt+11 mart-09:30 mawt+05 mdt-06 mest+02
      mesz+02 met+01 metdst+02 mez+01 mht+12 mmt+06:30 mpt+10 msd+04 msk+03 mst-07 must+05 mut+04
      mvt+05 myt+08 ndt-02:30 nft-03:30 novst+07 novt+07 npt+05:45 nst-03:30 nut-11 nzdt+13
      nzst+12 nzt+12 omsst+06 omst+06 pdt-07 pet-05 petst+12 pett+12 pgt+10 pht+08 pkst+06 pkt+05
      pmdt-02 pmst-03 pont+11 pst-08 pwt+09 pyst-03 pyt-03 ret+04 sadt+10:30 sast+02 sct+04
      sgt+08 taht-10 tft+05 tjt+05 tkt+13 tmt+05 tot+13 trut+10 tvt+12 uct+00 ulast+09 ulat+08
      ut+00 utc+00 uyst-02 uyt-03 uzst+06 uzt+05 vet-04 vlast+10 vlat+10 volt+03 vut+11 wadt+08
      wakt+12 wast+07 wat+01 wdt+09 wet+00 wetdst+01 wft+12 wgst-02 wgt-03 xjt+06 yakst+09
      yakt+09 yapt+10 yekst+06 yekt+05 z+00 zulu+00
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
