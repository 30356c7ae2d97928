package skein.federation.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions.DateOrder;
import skein.core.type.TypeKind;

/// Rewrites dates that are three numbers and do not start with a full year. Read month first, as
/// SQL text is, a file of dates like 01/02/2024 would load without complaint and be wrong.
final class DateSpelling {
  private static final Pattern THREE_NUMBERS =
      Pattern.compile("(?<![\\d:./+-])(\\d{1,2})([-/.] ?|,? +)(\\d{1,2})\\2(\\d{1,4})(?![\\d:])");

  private final @Nullable DateOrder order;

  /// @param order null to take only dates that every order reads alike or not at all
  DateSpelling(@Nullable DateOrder order) {
    this.order = order;
  }

  static boolean appliesTo(TypeKind kind) {
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
  }

  /// Null if the text needs no change.
  @Nullable String respell(byte[] data, int start, int end) {
    if (end - start > 4
        && data[start + 4] == '-'
        && isDigit(data[start + 1])
        && isDigit(data[start + 2])) {
      return null;
    }
    String text = new String(data, start, end - start, UTF_8);
    Matcher numbers = THREE_NUMBERS.matcher(text);
    if (!numbers.find()) {
      return null;
    }
    var readings = new LinkedHashMap<LocalDate, DateOrder>();
    for (DateOrder candidate : order == null ? DateOrder.values() : new DateOrder[] {order}) {
      LocalDate date = read(candidate, numbers.group(1), numbers.group(3), numbers.group(4));
      if (date != null) {
        readings.putIfAbsent(date, candidate);
      }
    }
    if (readings.isEmpty()) {
      throw SqlError.of(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "date/time field value out of range: \"%s\"",
          numbers.group());
    }
    if (readings.size() > 1) {
      var choices = new StringJoiner(", or ");
      readings.forEach((date, way) -> choices.add("DATE_ORDER '" + way + "' for " + date));
      throw SqlError.of(
              SqlState.INVALID_DATETIME_FORMAT, "the date \"%s\" is ambiguous", numbers.group())
          .hint("Add %s.", choices);
    }
    return text.substring(0, numbers.start())
        + readings.firstEntry().getKey()
        + text.substring(numbers.end());
  }

  private static @Nullable LocalDate read(
      DateOrder order, String first, String second, String third) {
    return switch (order) {
      case DMY -> date(third, second, first);
      case MDY -> date(third, first, second);
      case YMD -> third.length() > 2 ? null : date(first, second, third);
    };
  }

  private static @Nullable LocalDate date(String year, String month, String day) {
    int number = Integer.parseInt(year);
    int century = year.length() > 2 ? 0 : number < 70 ? 2000 : 1900;
    try {
      return LocalDate.of(century + number, Integer.parseInt(month), Integer.parseInt(day));
    } catch (DateTimeException _) {
      return null;
    }
  }

  private static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }
}
