package skein.engine.text;

import static skein.engine.time.Timestamps.FRACTION_DIGITS;
import static skein.engine.time.Timestamps.MICROS_PER_HOUR;
import static skein.engine.time.Timestamps.MICROS_PER_MINUTE;
import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.engine.time.Dates;
import skein.engine.time.TimeZones;
import skein.engine.time.Timestamps;

/// Formats dates, times and timestamps in ISO style, and parses that style straight from the bytes.
/// All other text is left to [DateTimeFields].
final class DateTimeText {
  private static final long NOT_ISO = Long.MIN_VALUE;
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int TIME_LENGTH = "00:00:00".length();

  private DateTimeText() {}

  static long parseDate(byte[] data, int start, int end) {
    long date = end - start == DATE_LENGTH ? isoDate(data, start) : NOT_ISO;
    return date != NOT_ISO ? date : new DateTimeFields(TypeKind.DATE, data, start, end).date();
  }

  static long parseTime(byte[] data, int start, int end) {
    long time = isoTime(data, start, end);
    return time != NOT_ISO ? time : new DateTimeFields(TypeKind.TIME, data, start, end).time();
  }

  /// @param zone the zone of text that names none; null for a timestamp without time zone, which
  ///   also ignores the one in the text
  static long parseTimestamp(byte[] data, int start, int end, @Nullable ZoneId zone) {
    long timestamp = isoTimestamp(data, start, end, zone);
    if (timestamp != NOT_ISO) {
      return timestamp;
    }
    return zone == null
        ? new DateTimeFields(TypeKind.TIMESTAMP, data, start, end).timestamp()
        : new DateTimeFields(TypeKind.TIMESTAMPTZ, data, start, end).instant(zone);
  }

  private static long isoTimestamp(byte[] data, int start, int end, @Nullable ZoneId zone) {
    int dateEnd = start + DATE_LENGTH;
    if (end < dateEnd || (end > dateEnd && data[dateEnd] != ' ' && data[dateEnd] != 'T')) {
      return NOT_ISO;
    }
    int timeEnd = Math.min(end, dateEnd + 1 + TIME_LENGTH);
    while (timeEnd < end && (data[timeEnd] == '.' || Input.isDigit(data[timeEnd]))) {
      timeEnd++;
    }
    long date = isoDate(data, start);
    long time = end == dateEnd ? 0 : isoTime(data, dateEnd + 1, timeEnd);
    long offset = timeEnd == end ? 0 : isoOffset(data, timeEnd, end);
    if (date == NOT_ISO || time == NOT_ISO || offset == NOT_ISO) {
      return NOT_ISO;
    }
    long local = date * Interval.MICROS_PER_DAY + time;
    if (zone == null) {
      return local;
    }
    return timeEnd == end ? TimeZones.toInstant(local, zone) : local - offset;
  }

  private static long isoDate(byte[] data, int at) {
    int year = twoDigits(data, at) * 100 + twoDigits(data, at + 2);
    int month = twoDigits(data, at + 5);
    int day = twoDigits(data, at + 8);
    return data[at + 4] == '-' && data[at + 7] == '-' && year > 0 && Dates.isValid(year, month, day)
        ? Dates.of(year, month, day)
        : NOT_ISO;
  }

  private static long isoTime(byte[] data, int start, int end) {
    int point = start + TIME_LENGTH;
    int decimals = Math.max(0, end - point - 1);
    if (end < point
        || data[start + 2] != ':'
        || data[start + 5] != ':'
        || (end > point && data[point] != '.')
        || decimals > FRACTION_DIGITS) {
      return NOT_ISO;
    }
    long micros = twoDigits(data, start + 6);
    for (int at = point + 1; at < end; at++) {
      if (!Input.isDigit(data[at])) {
        return NOT_ISO;
      }
      micros = micros * 10 + (data[at] - '0');
    }
    micros *= Decimals.longPowerOfTen(FRACTION_DIGITS - decimals);
    long time = Timestamps.timeOfDay(twoDigits(data, start), twoDigits(data, start + 3), micros);
    return time < 0 ? NOT_ISO : time;
  }

  /// `Z`, `+hh` or `+hh:mm`, in microseconds.
  private static long isoOffset(byte[] data, int start, int end) {
    int length = end - start;
    if (length == 1 && data[start] == 'Z') {
      return 0;
    }
    if ((data[start] != '+' && data[start] != '-')
        || (length != 3 && (length != 6 || data[start + 3] != ':'))) {
      return NOT_ISO;
    }
    int hours = twoDigits(data, start + 1);
    long offset = Timestamps.timeOfDay(hours, length == 3 ? 0 : twoDigits(data, start + 4), 0);
    if (offset < 0 || hours > 15) {
      return NOT_ISO;
    }
    return data[start] == '-' ? -offset : offset;
  }

  /// Far below zero unless both bytes are digits.
  private static int twoDigits(byte[] data, int at) {
    return Input.isDigit(data[at]) && Input.isDigit(data[at + 1])
        ? (data[at] - '0') * 10 + (data[at + 1] - '0')
        : -1_000_000;
  }

  static String formatDate(long date) {
    var text = new StringBuilder();
    appendDate(text, date);
    return withEra(text, date);
  }

  static String formatTime(long time) {
    var text = new StringBuilder();
    appendTime(text, time);
    return text.toString();
  }

  /// @param zone null for a timestamp without time zone
  static String formatTimestamp(long timestamp, @Nullable ZoneId zone) {
    long local = zone == null ? timestamp : TimeZones.toLocal(timestamp, zone);
    var text = new StringBuilder();
    appendDate(text, Timestamps.date(local));
    appendTime(text.append(' '), Timestamps.timeOfDay(local));
    if (zone != null) {
      appendOffset(text, TimeZones.offsetSeconds(timestamp, zone));
    }
    return withEra(text, Timestamps.date(local));
  }

  private static void appendDate(StringBuilder text, long date) {
    long year = Dates.year(date);
    appendDigits(text, year > 0 ? year : 1 - year, 4);
    appendDigits(text.append('-'), Dates.month(date), 2);
    appendDigits(text.append('-'), Dates.day(date), 2);
  }

  /// Writes the magnitude of `micros`, however many hours it has.
  static void appendTime(StringBuilder text, long micros) {
    appendDigits(text, Math.abs(micros / MICROS_PER_HOUR), 2);
    appendDigits(text.append(':'), Math.abs(micros / MICROS_PER_MINUTE % 60), 2);
    appendDigits(text.append(':'), Math.abs(micros / MICROS_PER_SECOND % 60), 2);
    long fraction = Math.abs(micros % MICROS_PER_SECOND);
    if (fraction != 0) {
      int digits = FRACTION_DIGITS;
      for (; fraction % 10 == 0; digits--) {
        fraction /= 10;
      }
      appendDigits(text.append('.'), fraction, digits);
    }
  }

  static void appendOffset(StringBuilder text, int offsetSeconds) {
    int seconds = Math.abs(offsetSeconds);
    appendDigits(text.append(offsetSeconds < 0 ? '-' : '+'), seconds / 3600, 2);
    if (seconds % 3600 != 0) {
      appendDigits(text.append(':'), seconds / 60 % 60, 2);
    }
    if (seconds % 60 != 0) {
      appendDigits(text.append(':'), seconds % 60, 2);
    }
  }

  static void appendDigits(StringBuilder text, long value, int minDigits) {
    for (int digits = minDigits - 1;
        digits > 0 && value < Decimals.longPowerOfTen(digits);
        digits--) {
      text.append('0');
    }
    text.append(value);
  }

  private static String withEra(StringBuilder text, long date) {
    return text.append(Dates.year(date) > 0 ? "" : " BC").toString();
  }
}
