package skein.engine.text;

import static skein.engine.time.Timestamps.MICROS_PER_HOUR;
import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import com.google.common.base.Strings;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.engine.text.DateTemplate.Field;
import skein.engine.text.DateTemplate.Item;
import skein.engine.text.DateTemplate.Literal;
import skein.engine.text.DateTemplate.Placeholder;
import skein.engine.time.DateUnit;
import skein.engine.time.Dates;
import skein.engine.time.Extraction;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// Fills a [DateTemplate] from a timestamp or an interval.
final class TemplateWriter {
  private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("z", Locale.US);

  private final long timestamp;
  private final long local;
  private final long time;
  private final @Nullable ZoneId zone;
  private final @Nullable Interval interval;
  private final StringBuilder out = new StringBuilder();

  private TemplateWriter(long timestamp, @Nullable ZoneId zone, @Nullable Interval interval) {
    this.timestamp = timestamp;
    this.zone = zone;
    this.interval = interval;
    local = zone == null ? timestamp : TimeZones.toLocal(timestamp, zone);
    time = interval == null ? Timestamps.timeOfDay(local) : interval.micros();
  }

  static TemplateWriter of(long timestamp, @Nullable ZoneId zone) {
    return new TemplateWriter(timestamp, zone, null);
  }

  static TemplateWriter of(Interval interval) {
    return new TemplateWriter(0, null, interval);
  }

  String write(List<Item> items) {
    for (Item item : items) {
      switch (item) {
        case Literal(String text) -> out.append(text);
        case Placeholder placeholder -> write(placeholder);
      }
    }
    return out.toString();
  }

  private void write(Placeholder placeholder) {
    switch (placeholder.field()) {
      case AM, PM -> writeName(placeholder, time / MICROS_PER_HOUR % 24 < 12 ? "am" : "pm");
      case BC, AD -> writeName(placeholder, Dates.year(date()) > 0 ? "ad" : "bc");
      case DOTTED_AM, DOTTED_PM ->
          writeName(placeholder, time / MICROS_PER_HOUR % 24 < 12 ? "a.m." : "p.m.");
      case DOTTED_BC, DOTTED_AD -> writeName(placeholder, Dates.year(date()) > 0 ? "a.d." : "b.c.");
      case YEAR_WITH_COMMA -> {
        out.append(year() / 1000).append(',');
        writeNumber(new Placeholder(Field.YYY, "YYY", true, placeholder.suffix()), year() % 1000);
      }
      case MONTH -> writeName(placeholder, monthName());
      case MON ->
          writeName(placeholder, monthName().substring(0, CalendarNames.ABBREVIATION_LENGTH));
      case DAY -> writeName(placeholder, dayName());
      case DY -> writeName(placeholder, dayName().substring(0, CalendarNames.ABBREVIATION_LENGTH));
      case RM ->
          writeName(placeholder, Numerals.roman(Dates.month(date())).toLowerCase(Locale.ROOT));
      case TZ -> writeName(placeholder, zoneName().toLowerCase(Locale.ROOT));
      case OF -> DateTimeText.appendOffset(out, offsetSeconds() / 60 * 60);
      case TZH ->
          DateTimeText.appendDigits(
              out.append(offsetSeconds() < 0 ? '-' : '+'), Math.abs(offsetSeconds()) / 3600, 2);
      default -> writeNumber(placeholder, number(placeholder.field()));
    }
  }

  private long number(Field field) {
    return switch (field) {
      case HH24 -> time / MICROS_PER_HOUR;
      case HH12, HH -> time / MICROS_PER_HOUR % 12 == 0 ? 12 : time / MICROS_PER_HOUR % 12;
      case MI -> Extraction.fromTime(DateUnit.MINUTE, time);
      case SSSSS, SSSS -> time / MICROS_PER_SECOND;
      case SS -> time / MICROS_PER_SECOND % 60;
      case MS, US, FF1, FF2, FF3, FF4, FF5, FF6 ->
          time
              % MICROS_PER_SECOND
              / Decimals.longPowerOfTen(Timestamps.FRACTION_DIGITS - field.width);
      case YYYY -> year();
      case YYY, YY, Y -> year() % Decimals.longPowerOfTen(field.width);
      case IYYY -> Math.abs(calendar(DateUnit.ISOYEAR));
      case IYY, IY, I ->
          Math.abs(calendar(DateUnit.ISOYEAR)) % Decimals.longPowerOfTen(field.width);
      case IDDD -> (calendar(DateUnit.WEEK) - 1) * 7 + calendar(DateUnit.ISODOW);
      case ID -> calendar(DateUnit.ISODOW);
      case IW -> calendar(DateUnit.WEEK);
      case MM -> interval == null ? calendar(DateUnit.MONTH) : interval.months() % 12;
      case DDD -> calendar(DateUnit.DOY);
      case DD -> interval == null ? calendar(DateUnit.DAY) : interval.days();
      case D -> calendar(DateUnit.DOW) + 1;
      case WW -> (calendar(DateUnit.DOY) + 6) / 7;
      case W -> (calendar(DateUnit.DAY) + 6) / 7;
      case CC -> calendar(DateUnit.CENTURY);
      case J -> calendar(DateUnit.JULIAN);
      case Q -> calendar(DateUnit.QUARTER);
      case TZM -> Math.abs(offsetSeconds()) / 60 % 60;
      default -> throw new IllegalArgumentException(field + " is not a number");
    };
  }

  private void writeNumber(Placeholder placeholder, long number) {
    boolean isPadded = placeholder.isPadded() || placeholder.field().isFraction();
    DateTimeText.appendDigits(
        out.append(number < 0 ? "-" : ""),
        Math.abs(number),
        isPadded ? placeholder.field().width : 0);
    if (!placeholder.suffix().isEmpty()) {
      out.append(Numerals.ordinalSuffix(number, placeholder.suffix()));
    }
  }

  private void writeName(Placeholder placeholder, String name) {
    out.append(
        Strings.padEnd(
            inCaseOf(placeholder.spelling(), name),
            placeholder.isPadded() ? placeholder.field().width : 0,
            ' '));
  }

  private static String inCaseOf(String spelling, String name) {
    int capitals =
        spelling.equals(spelling.toUpperCase(Locale.ROOT))
            ? name.length()
            : Character.isUpperCase(spelling.charAt(0)) ? 1 : 0;
    return name.substring(0, capitals).toUpperCase(Locale.ROOT) + name.substring(capitals);
  }

  private long date() {
    if (interval != null) {
      throw SqlError.of(
              SqlState.INVALID_DATETIME_FORMAT,
              "invalid format specification for an interval value")
          .hint("Intervals are not tied to specific calendar dates.");
    }
    return Timestamps.date(local);
  }

  private long calendar(DateUnit unit) {
    return Extraction.fromDate(unit, date());
  }

  private long year() {
    return interval == null ? Math.abs(calendar(DateUnit.YEAR)) : interval.months() / 12;
  }

  private String monthName() {
    return CalendarNames.MONTHS.get(Dates.month(date()) - 1);
  }

  private String dayName() {
    return CalendarNames.WEEKDAYS.get(Dates.dayOfWeek(date()) - 1);
  }

  private int offsetSeconds() {
    return zone == null ? 0 : TimeZones.offsetSeconds(timestamp, zone);
  }

  private String zoneName() {
    if (zone == null) {
      return "";
    }
    return zone.equals(ZoneOffset.UTC)
        ? "UTC"
        : ZONE_NAME.format(
            Instant.ofEpochSecond(Math.floorDiv(timestamp, MICROS_PER_SECOND)).atZone(zone));
  }
}
