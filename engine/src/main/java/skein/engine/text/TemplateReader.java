package skein.engine.text;

import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.decimal.Decimals;
import skein.engine.text.DateTemplate.Field;
import skein.engine.text.DateTemplate.Item;
import skein.engine.text.DateTemplate.Literal;
import skein.engine.text.DateTemplate.Placeholder;
import skein.engine.time.Dates;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// Reads text by a [DateTemplate]. Like PostgreSQL it skips blanks, takes any separator for any
/// other, and leaves out the fields that the text has no room for.
final class TemplateReader {
  private static final int MAX_DIGITS = 9;

  private final String text;
  private final Map<Field, Long> values = new EnumMap<>(Field.class);
  private int at;
  private boolean isWestOfGreenwich;

  TemplateReader(List<Item> items, String text) {
    this.text = text;
    for (int index = 0; index < items.size() && at < text.length(); index++) {
      switch (items.get(index)) {
        case Literal(String literal) -> literal.codePoints().forEach(this::skip);
        case Placeholder placeholder -> {
          skipBlanks();
          boolean touchesNext =
              index + 1 < items.size()
                  && items.get(index + 1) instanceof Placeholder
                  && placeholder.suffix().isEmpty();
          read(placeholder, touchesNext);
          at = Math.min(at + placeholder.suffix().length(), text.length());
          skipBlanks();
        }
      }
    }
  }

  /// A letter in the template stands for any character, and a separator for any separator.
  private void skip(int expected) {
    if (at < text.length()
        && (Character.isLetterOrDigit(expected)
            || !Character.isLetterOrDigit(text.codePointAt(at)))) {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  private void skipBlanks() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private void read(Placeholder placeholder, boolean touchesNext) {
    Field field = placeholder.field();
    switch (field) {
      case AM, PM -> set(Field.PM, readName(field, List.of("am", "pm"), 2) - 1);
      case BC, AD -> set(Field.BC, readName(field, List.of("ad", "bc"), 2) - 1);
      case DOTTED_AM, DOTTED_PM -> set(Field.PM, readName(field, List.of("a.m.", "p.m."), 4) - 1);
      case DOTTED_BC, DOTTED_AD -> set(Field.BC, readName(field, List.of("a.d.", "b.c."), 4) - 1);
      case MONTH -> set(Field.MM, readName(field, CalendarNames.MONTHS, Integer.MAX_VALUE));
      case MON ->
          set(Field.MM, readName(field, CalendarNames.MONTHS, CalendarNames.ABBREVIATION_LENGTH));
      case DAY -> set(Field.ID, readName(field, CalendarNames.WEEKDAYS, Integer.MAX_VALUE));
      case DY ->
          set(Field.ID, readName(field, CalendarNames.WEEKDAYS, CalendarNames.ABBREVIATION_LENGTH));
      case YEAR_WITH_COMMA, CC, RM, TZ, OF ->
          throw SqlError.unsupported("reading the date template pattern " + field.pattern);
      default ->
          readNumber(
              field,
              (touchesNext && placeholder.isPadded() && field.width > 0)
                  ? field.width
                  : MAX_DIGITS);
    }
  }

  private void readNumber(Field field, int maxDigits) {
    if (field == Field.TZH) {
      at += (text.startsWith("-", at) || text.startsWith("+", at)) ? 1 : 0;
      isWestOfGreenwich = text.startsWith("-", at - 1);
    }
    int start = at;
    while (at < text.length() && at - start < maxDigits && Input.isDigit(text.charAt(at))) {
      at++;
    }
    if (at == start) {
      throw invalid(field);
    }
    long number = Long.parseLong(text, start, at, 10);
    int digits = at - start;
    if (field.isFraction()) {
      requireInRange(digits <= (field == Field.MS ? field.width : Timestamps.FRACTION_DIGITS));
      long micros = number * Decimals.longPowerOfTen(Timestamps.FRACTION_DIGITS - digits);
      set(Field.US, Timestamps.rounded(micros, SqlType.of(TypeKind.TIME, field.width)));
      return;
    }
    switch (field) {
      case YYY, YY, Y -> set(Field.YYYY, digits < 4 ? nearestYear(number) : number);
      case IYY, IY, I -> set(Field.IYYY, digits < 4 ? nearestYear(number) : number);
      case WW -> set(Field.DDD, 7 * (number - 1) + 1);
      case HH -> set(Field.HH12, number);
      case SSSSS -> set(Field.SSSS, number);
      default -> set(field, number);
    }
  }

  /// The year near 2020 that ends in up to three digits.
  private static long nearestYear(long lastDigits) {
    return lastDigits < 100
        ? DateTimeFields.nearestYear(lastDigits)
        : lastDigits + (lastDigits < 520 ? 2000 : 1000);
  }

  /// The number, from 1, of the name whose first `length` letters come next.
  private int readName(Field field, List<String> names, int length) {
    for (int index = 0; index < names.size(); index++) {
      int letters = Math.min(length, names.get(index).length());
      if (text.regionMatches(true, at, names.get(index), 0, letters)) {
        at += letters;
        return index + 1;
      }
    }
    throw invalid(field);
  }

  private void set(Field field, long value) {
    Long earlier = values.put(field, value);
    if (earlier != null && earlier != value) {
      throw SqlError.of(
          SqlState.INVALID_DATETIME_FORMAT,
          "conflicting values for \"%s\" field in formatting string",
          field);
    }
  }

  private long get(Field field, long fallback) {
    return values.getOrDefault(field, fallback);
  }

  long date() {
    if (values.containsKey(Field.J)) {
      return Dates.checked(Dates.MIN + get(Field.J, 0));
    }
    long written = get(Field.YYYY, get(Field.IYYY, 0));
    long year = (get(Field.BC, 0) == 1 && written > 0) ? 1 - written : written;
    long month = Math.max(get(Field.MM, 1), 1);
    long day = Math.max(get(Field.W, 0) > 0 ? 7 * get(Field.W, 0) - 6 : get(Field.DD, 1), 1);
    requireInRange(Dates.isValid(year, month, day));
    if (values.containsKey(Field.IW) || values.containsKey(Field.IDDD)) {
      long inFirstWeek = Dates.of(year, 1, 4);
      return Dates.checked(
          inFirstWeek
              - Dates.dayOfWeek(inFirstWeek)
              + 7 * (get(Field.IW, 1) - 1)
              + get(Field.IDDD, get(Field.ID, 1)));
    }
    if (values.containsKey(Field.DDD)) {
      long date = Dates.of(year, 1, 1) + Math.max(get(Field.DDD, 1), 1) - 1;
      requireInRange(Dates.year(date) == year);
      return Dates.checked(date);
    }
    return Dates.checked(Dates.of(year, (int) month, (int) day));
  }

  long instant(ZoneId defaultZone) {
    long seconds = get(Field.SSSS, 0);
    long hour = get(Field.HH24, get(Field.HH12, seconds / 3600));
    if (values.containsKey(Field.HH12) || values.containsKey(Field.PM)) {
      if (hour < 1 || hour > 12) {
        throw SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "hour \"%d\" is invalid for the 12-hour clock",
                hour)
            .hint("Use HH24, or give an hour between 1 and 12.");
      }
      hour = hour % 12 + 12 * get(Field.PM, 0);
    }
    long second = get(Field.SS, seconds % 60);
    long time =
        Timestamps.timeOfDay(
            hour, get(Field.MI, seconds / 60 % 60), second * MICROS_PER_SECOND + get(Field.US, 0));
    requireInRange(time >= 0 && hour < 24 && second < 60);
    long offset = get(Field.TZH, 0) * 3600 + get(Field.TZM, 0) * 60;
    ZoneId zone =
        values.containsKey(Field.TZH) || values.containsKey(Field.TZM)
            ? TimeZones.ofSeconds(isWestOfGreenwich ? -offset : offset)
            : defaultZone;
    return TimeZones.toInstant(Timestamps.of(date(), time), zone);
  }

  private void requireInRange(boolean isInRange) {
    if (!isInRange) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "date/time field value out of range: %s",
          Input.quoted(text));
    }
  }

  private SqlError invalid(Field field) {
    return SqlError.of(
        SqlState.INVALID_DATETIME_FORMAT,
        "invalid value %s for \"%s\"",
        Input.quoted(text.substring(at)),
        field.pattern);
  }
}
