package skein.federation.csv;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;

/// Names the option that would make a refused value or row load.
final class Hints {
  static final String STRAY_QUOTE =
      "Put a field that holds a quote in quotes, and double the quote. If the file writes \\\","
          + " add ESCAPE '\\'; if it quotes nothing, add QUOTE E'\\b'.";
  static final String EMPTY_ROWS =
      "Add SKIP_EMPTY_ROWS true to leave such rows out, or SKIP_EMPTY_ROWS false to load them as NULLs.";
  static final String FIRST_ROW =
      "If this line is not a row, add HEADER true for a header, and SKIP with the number of lines above it.";

  private static final int MAX_VALUE_LENGTH = 100;
  private static final Pattern NULL_WORD = Pattern.compile("(?i)null|\\\\N|#?n/?a|none|nil|-");
  private static final Pattern SEPARATED_NUMBER = Pattern.compile("[+-]?\\d+(?:[.,'\\p{Z}]\\d+)+");

  private Hints() {}

  static String delimiter(char delimiter) {
    return "DELIMITER " + (delimiter == '\t' ? "E'\\t'" : "'" + delimiter + "'");
  }

  static @Nullable String forValue(SqlState state, TypeKind kind, String text, boolean isFirstRow) {
    if (state == SqlState.CHARACTER_NOT_IN_REPERTOIRE
        || text.contains("\uFFFD")
        || text.contains("\0")) {
      return "If the file is in another encoding, name it, as in ENCODING 'WIN1252'. No text can hold a NUL.";
    }
    if (text.length() > MAX_VALUE_LENGTH || kind.isText()) {
      return null;
    }
    String value = text.strip();
    if (NULL_WORD.matcher(value).matches()) {
      return "If that stands for NULL, add NULL '" + value + "'.";
    }
    if (value.isEmpty()) {
      return "If blanks stand for NULL, add TRIM true and NULL ''.";
    }
    if (NumberSpelling.appliesTo(kind)
        && state == SqlState.INVALID_TEXT_REPRESENTATION
        && SEPARATED_NUMBER.matcher(value).matches()) {
      return kind.isInteger() && value.matches("[+-]?\\d+\\.(\\d\\d?|\\d{4,})")
          ? "An integer has no decimal point; load the field into a numeric column."
          : "Add DECIMAL_SEPARATOR ',' for numbers like 1.234,5, or DECIMAL_SEPARATOR '.' for numbers like 1,234.5.";
    }
    if (DateSpelling.appliesTo(kind) && value.matches("\\d{5}(\\.\\d+)?")) {
      return "That looks like a spreadsheet's day number; format the column as dates and save it again.";
    }
    if (value.codePoints().noneMatch(Character::isDigit)) {
      return isFirstRow ? FIRST_ROW : null;
    }
    return NumberSpelling.appliesTo(kind) && state == SqlState.INVALID_TEXT_REPRESENTATION
        ? "A number has ASCII digits, at most a - before them, and no unit or brackets."
        : null;
  }
}
