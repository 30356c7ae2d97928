package skein.engine.text;

import java.util.ArrayList;
import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Translates the patterns of SIMILAR TO.
public final class SimilarPattern {
  private SimilarPattern() {}

  /// The regular expression that matches what the pattern does.
  public static String toRegularExpression(String pattern, String escape) {
    int escapeCharacter = LikePattern.escapeCharacter(escape);
    var result = new StringBuilder("^(?:");
    boolean isEscaped = false;
    int brackets = 0;
    int marks = 0;
    var quantifierEnds = new ArrayList<Integer>();
    for (int character : pattern.codePoints().toArray()) {
      if (isEscaped) {
        if (character == '"' && brackets == 0) {
          mark(result, ++marks, quantifierEnds);
        } else {
          result.append('\\').appendCodePoint(character);
        }
        isEscaped = false;
      } else if (character == escapeCharacter) {
        isEscaped = true;
      } else if (brackets > 0 || character == '[') {
        result.append(character == '\\' ? "\\" : "").appendCodePoint(character);
        boolean opensClass =
            character == ':' && result.charAt(result.length() - 2) == '[' && brackets == 1;
        brackets += (brackets == 0 || opensClass) ? 1 : character == ']' ? -1 : 0;
      } else {
        result.append(
            switch (character) {
              case '%' -> ".*";
              case '_' -> ".";
              case '(' -> "(?:";
              case '\\', '.', '^', '$' -> "\\" + (char) character;
              default -> Character.toString(character);
            });
        if ("%*+?}".indexOf(character) >= 0) {
          quantifierEnds.add(result.length());
        }
      }
    }
    return result.append(")$").toString();
  }

  /// The part between two marks is a group, and the part before them matches as little as it can.
  private static void mark(StringBuilder expression, int number, List<Integer> quantifierEnds) {
    switch (number) {
      case 1 -> {
        quantifierEnds.reversed().forEach(end -> expression.insert(end, "?"));
        expression.append(")(");
      }
      case 2 -> expression.append(")(?:");
      default ->
          throw SqlError.of(
              SqlState.INVALID_USE_OF_ESCAPE_CHARACTER,
              "SQL regular expression may not contain more than two escape-double-quote separators");
    }
  }
}
