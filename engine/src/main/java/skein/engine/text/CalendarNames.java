package skein.engine.text;

import com.google.common.collect.Iterables;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// The English names of months and weekdays, in lower case.
final class CalendarNames {
  static final List<String> MONTHS = lowerCase(Month.values());

  /// From Monday.
  static final List<String> WEEKDAYS = lowerCase(DayOfWeek.values());

  static final int ABBREVIATION_LENGTH = 3;

  private CalendarNames() {}

  private static List<String> lowerCase(Enum<?>[] constants) {
    return Stream.of(constants).map(constant -> constant.name().toLowerCase(Locale.ROOT)).toList();
  }

  /// The number, from 1, of the name that `word` is or abbreviates; 0 if there is none.
  static int numberOf(String word, List<String> names) {
    return word.length() < ABBREVIATION_LENGTH
        ? 0
        : Iterables.indexOf(names, name -> name.startsWith(word)) + 1;
  }
}
