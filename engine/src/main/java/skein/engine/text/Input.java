package skein.engine.text;

import java.util.Locale;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;

/// What the parsers share: blanks, digits and errors.
final class Input {
  private static final int MAX_QUOTED_CHARACTERS = 200;

  private Input() {}

  static int skipBlanks(byte[] data, int start, int end) {
    while (start < end && isBlank(data[start])) {
      start++;
    }
    return start;
  }

  static int skipBlanksBack(byte[] data, int start, int end) {
    while (end > start && isBlank(data[end - 1])) {
      end--;
    }
    return end;
  }

  static boolean isBlank(byte value) {
    return value <= ' ' && (value == ' ' || (value >= '\t' && value <= '\r'));
  }

  static boolean isDigit(int value) {
    return value >= '0' && value <= '9';
  }

  /// The text without the blanks around it, in lower case.
  static String folded(byte[] data, int start, int end) {
    int from = skipBlanks(data, start, end);
    return new Bytes(data, from, skipBlanksBack(data, from, end))
        .toString()
        .toLowerCase(Locale.ROOT);
  }

  /// The text for an error message, which stays short however long the text is.
  static String quoted(byte[] data, int start, int end) {
    int cut =
        Utf8.skip(
            data, start, Math.min(end, start + 4 * MAX_QUOTED_CHARACTERS), MAX_QUOTED_CHARACTERS);
    return "\"" + new Bytes(data, start, cut) + (cut < end ? "...\"" : "\"");
  }

  static String quoted(String text) {
    Bytes bytes = Bytes.of(text);
    return quoted(bytes.data(), bytes.start(), bytes.end());
  }

  static SqlError invalid(TypeKind kind, byte[] data, int start, int end) {
    SqlState state =
        switch (kind) {
          case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> SqlState.INVALID_DATETIME_FORMAT;
          default -> SqlState.INVALID_TEXT_REPRESENTATION;
        };
    return SqlError.of(
        state, "invalid input syntax for type %s: %s", kind.sqlName(), quoted(data, start, end));
  }

  static SqlError outOfRange(TypeKind kind, byte[] data, int start, int end) {
    return SqlError.of(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
        "value %s is out of range for type %s",
        quoted(data, start, end),
        kind.sqlName());
  }
}
