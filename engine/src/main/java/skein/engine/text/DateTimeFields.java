package skein.engine.text;

import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.engine.time.Dates;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// The fields of a date or time in any of the usual spellings, such as `Jan 8, 1999 4:05 PM PST`.
/// Where the order is in doubt it is month, day, year, as under PostgreSQL's default DateStyle.
final class DateTimeFields {
  private static final int MAX_BYTES = 128;
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          [\\s,]*(?:
            t?(?<hour>\\d{1,9}):(?<minute>\\d{1,9})(?::(?<second>\\d{1,9}(?:\\.\\d*)?))?
            | (?<date>(?:\\d{1,9}|[a-z]{3,9})(?<mark>[-/.])(?:\\d{1,9}|[a-z]{3,9})\\k<mark>\\d{1,9})
            | (?<sign>[+-])\\s*(?<offsetHour>\\d{1,2}?)(?::?(?<offsetMinute>\\d\\d)(?::(?<offsetSecond>\\d\\d))?)?
            | t?(?<number>\\d{1,9})(?<fraction>\\.\\d*)?
            | (?<word>[a-z]+/[\\w/+-]+|[a-z]+[+-]\\d[\\d:]*|[a-z]+)
          )(?!\\d)
          """,
          Pattern.COMMENTS);

  private final TypeKind kind;
  private final Bytes text;
  private final List<String> dateNumbers = new ArrayList<>();
  private int namedMonth;
  private boolean isBeforeChrist;
  private boolean hasTime;
  private long hour;
  private long minute;
  private long micros;
  private @Nullable ZoneId zone;

  DateTimeFields(TypeKind kind, byte[] data, int start, int end) {
    this.kind = kind;
    this.text = new Bytes(data, start, end);
    require(text.length() <= MAX_BYTES);
    String folded = withKeywordsReplaced(Input.folded(data, start, end));
    Matcher token = TOKEN.matcher(folded);
    for (int at = 0; at < folded.length(); at = token.end()) {
      require(token.region(at, folded.length()).lookingAt());
      read(token);
    }
    requireInRange(timeOfDay() >= 0);
  }

  private static String withKeywordsReplaced(String text) {
    return switch (text) {
      case "epoch" -> "1970-01-01 00:00 z";
      case "allballs" -> "00:00";
      case "infinity", "+infinity", "-infinity" ->
          throw SqlError.unsupported("an infinite date or timestamp");
      case "now", "today", "tomorrow", "yesterday" ->
          throw SqlError.unsupported("the date or time '" + text + "' other than as a literal")
              .hint("Use now() or current_date.");
      default -> text;
    };
  }

  private void read(Matcher token) {
    if (token.group("hour") != null) {
      setTime(token.group("hour"), token.group("minute"), token.group("second"));
    } else if (token.group("date") != null) {
      require(dateNumbers.isEmpty());
      for (String part : token.group("date").split("[-/.]", -1)) {
        if (Input.isDigit(part.charAt(0))) {
          dateNumbers.add(part);
        } else {
          require(readMonth(part));
        }
      }
    } else if (token.group("sign") != null) {
      readOffset(token);
    } else if (token.group("number") != null) {
      readNumber(token.group("number"), Objects.requireNonNullElse(token.group("fraction"), ""));
    } else {
      readWord(token.group("word"));
    }
  }

  private void readOffset(Matcher token) {
    long minutes = number(token.group("offsetMinute"));
    long seconds = number(token.group("offsetSecond"));
    if (minutes > 59 || seconds > 59) {
      throw SqlError.of(
          SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
          "time zone displacement out of range: %s",
          quoted());
    }
    seconds += number(token.group("offsetHour")) * 3600 + minutes * 60;
    setZone(TimeZones.ofSeconds(token.group("sign").equals("-") ? -seconds : seconds));
  }

  /// One field of a date, or a whole date or time with nothing between its fields.
  private void readNumber(String digits, String fraction) {
    int length = digits.length();
    if ((hasDate() || kind == TypeKind.TIME) && (length == 4 || length == 6)) {
      setTime(
          digits.substring(0, 2),
          digits.substring(2, 4),
          length == 4 ? null : digits.substring(4) + fraction);
      return;
    }
    require(fraction.isEmpty());
    if (length >= 6 && dateNumbers.isEmpty() && namedMonth == 0) {
      String year = digits.substring(0, length - 4);
      dateNumbers.add(length == 6 ? Long.toString(nearestYear(number(year))) : year);
      dateNumbers.add(digits.substring(length - 4, length - 2));
      dateNumbers.add(digits.substring(length - 2));
    } else {
      dateNumbers.add(digits);
    }
  }

  private void readWord(String word) {
    switch (word) {
      case "am", "pm" -> {
        requireInRange(hour <= 12);
        hour = hour % 12 + (word.equals("pm") ? 12 : 0);
      }
      case "bc" -> isBeforeChrist = true;
      case "ad", "at", "on" -> {}
      default -> {
        if (!readMonth(word) && CalendarNames.numberOf(word, CalendarNames.WEEKDAYS) == 0) {
          setZone(word.contains("/") ? TimeZones.parse(word) : TimeZones.find(word));
        }
      }
    }
  }

  private boolean readMonth(String word) {
    int month = CalendarNames.numberOf(word, CalendarNames.MONTHS);
    if (month == 0 || namedMonth != 0) {
      return false;
    }
    namedMonth = month;
    return true;
  }

  private void setTime(String hours, String minutes, @Nullable String seconds) {
    require(!hasTime);
    hasTime = true;
    hour = number(hours);
    minute = number(minutes);
    micros =
        seconds == null ? 0 : (long) Math.rint(Double.parseDouble(seconds) * MICROS_PER_SECOND);
  }

  private void setZone(@Nullable ZoneId named) {
    require(named != null && zone == null);
    zone = named;
  }

  private boolean hasDate() {
    return dateNumbers.size() == (namedMonth == 0 ? 3 : 2);
  }

  long date() {
    require(hasDate());
    var numbers = new ArrayList<>(dateNumbers);
    String yearDigits =
        numbers.getFirst().length() > 2 ? numbers.removeFirst() : numbers.removeLast();
    long year =
        yearDigits.length() > 2 || isBeforeChrist
            ? number(yearDigits)
            : nearestYear(number(yearDigits));
    long month = namedMonth == 0 ? number(numbers.getFirst()) : namedMonth;
    long day = number(numbers.getLast());
    long properYear = isBeforeChrist ? 1 - year : year;
    requireInRange(year > 0 && Dates.isValid(properYear, month, day));
    return Dates.checked(Dates.of(properYear, (int) month, (int) day));
  }

  long time() {
    require(hasTime && (hasDate() || dateNumbers.isEmpty()));
    return timeOfDay();
  }

  long timestamp() {
    return Timestamps.of(date(), timeOfDay());
  }

  long instant(ZoneId defaultZone) {
    return TimeZones.toInstant(timestamp(), zone == null ? defaultZone : zone);
  }

  private long timeOfDay() {
    return Timestamps.timeOfDay(hour, minute, micros);
  }

  /// The year from 1970 to 2069 that ends in two given digits.
  static long nearestYear(long lastDigits) {
    return lastDigits + (lastDigits < 70 ? 2000 : 1900);
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  private void require(boolean isWellFormed) {
    if (!isWellFormed) {
      throw Input.invalid(kind, text.data(), text.start(), text.end());
    }
  }

  private void requireInRange(boolean isInRange) {
    if (!isInRange) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW, "date/time field value out of range: %s", quoted());
    }
  }

  private String quoted() {
    return Input.quoted(text.data(), text.start(), text.end());
  }
}
