package skein.engine.text;

import com.google.common.base.Strings;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Compiles PostgreSQL's regular expressions for RE2/J, whose time is linear in the text. That
/// rules out back references and lookaround, which are refused.
public final class RegularExpressions {
  /// The most characters that an expression may have once its counted repeats are written out.
  private static final int MAX_SIZE = 100_000;

  private static final int MAX_DEPTH = 200;
  private static final int MAX_REPEATS = 255;
  private static final String WORD = "\\pL\\p{Nd}_";
  private static final String BLANK = "\\s\\v";
  private static final Map<String, String> UNICODE_CLASSES =
      Map.of(
          "[:alpha:]",
          "\\pL",
          "[:upper:]",
          "\\p{Lu}",
          "[:lower:]",
          "\\p{Ll}",
          "[:alnum:]",
          "\\pL\\p{Nd}",
          "[:word:]",
          WORD);
  private static final Pattern REPEATS = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?\\}");

  private final String source;
  private final StringBuilder out = new StringBuilder();
  private int at;
  private boolean hasLazyQuantifier;

  private RegularExpressions(String source) {
    this.source = source;
  }

  /// @param flags letters among `i` (ignore case), `c`, `n` or `m` (by line), `p`, `w`, `s` and `q`
  ///   (literal)
  public static Pattern compile(String expression, String flags) {
    int options = Pattern.DOTALL;
    if (expression.matches("(?s)\\(\\?[a-z]+\\).*")) {
      flags += expression.substring(2, expression.indexOf(')'));
      expression = expression.substring(expression.indexOf(')') + 1);
    }
    for (int index = 0; index < flags.length(); index++) {
      options = withFlag(options, flags.charAt(index));
    }
    var translation =
        new RegularExpressions(flags.contains("q") ? Pattern.quote(expression) : expression);
    translation.translateGroup(0);
    try {
      return Pattern.compile(
          translation.out.toString(),
          options | (translation.hasLazyQuantifier ? 0 : Pattern.LONGEST_MATCH));
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription()).causedBy(e);
    }
  }

  private static int withFlag(int options, char flag) {
    int caseOnly = options & Pattern.CASE_INSENSITIVE;
    return switch (flag) {
      case 'i' -> options | Pattern.CASE_INSENSITIVE;
      case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
      case 'n', 'm' -> caseOnly | Pattern.MULTILINE;
      case 'p' -> caseOnly;
      case 'w' -> caseOnly | Pattern.MULTILINE | Pattern.DOTALL;
      case 's' -> caseOnly | Pattern.DOTALL;
      case 'q', 't' -> options;
      case 'b', 'e', 'x' ->
          throw SqlError.unsupported("the regular expression option \"" + flag + "\"");
      default ->
          throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "invalid regular expression option: \"%s\"", flag);
    };
  }

  /// Translates up to the end of a group, and returns its size with repeats written out.
  private long translateGroup(int depth) {
    long size = 0;
    long lastSize = 0;
    boolean followsQuantifier = false;
    while (at < source.length()) {
      if (size > MAX_SIZE || depth > MAX_DEPTH) {
        throw invalid("regular expression is too complex");
      }
      char next = source.charAt(at++);
      boolean isQuantifier =
          next == '*'
              || next == '+'
              || next == '?'
              || (next == '{' && at < source.length() && Input.isDigit(source.charAt(at)));
      hasLazyQuantifier |= followsQuantifier && next == '?';
      followsQuantifier = isQuantifier;
      if (next == ')' && depth > 0) {
        out.append(next);
        break;
      } else if (isQuantifier && next == '{') {
        size += lastSize * (translateRepeats() - 1);
      } else {
        lastSize = translateAtom(next, depth);
        size += lastSize;
      }
    }
    if (size > MAX_SIZE) {
      throw invalid("regular expression is too complex");
    }
    return size;
  }

  private long translateAtom(char first, int depth) {
    switch (first) {
      case '(' -> {
        if (Stream.of("?=", "?!", "?<=", "?<!")
            .anyMatch(opening -> source.startsWith(opening, at))) {
          throw SqlError.unsupported("lookahead or lookbehind in a regular expression");
        }
        out.append(first);
        return 1 + translateGroup(depth + 1);
      }
      case '[' -> translateBrackets();
      case '\\' -> translateEscape(false);
      default -> out.append(first);
    }
    return 1;
  }

  private int translateRepeats() {
    int end = source.indexOf('}', at) + 1;
    var repeats = REPEATS.matcher(source.substring(at - 1, Math.max(end, at)));
    if (!repeats.matches()) {
      throw invalid("invalid repetition count(s)");
    }
    int most = Integer.parseInt(repeats.group(Strings.isNullOrEmpty(repeats.group(2)) ? 1 : 2));
    if (most > MAX_REPEATS) {
      throw invalid("invalid repetition count(s)");
    }
    out.append(repeats.group());
    at = end;
    return Math.max(most, 1);
  }

  private void translateBrackets() {
    out.append('[');
    int firstMember = source.startsWith("^", at) ? at + 1 : at;
    while (at < source.length()) {
      char next = source.charAt(at++);
      if (next == '\\') {
        translateEscape(true);
      } else if (next == '[' && source.startsWith(":", at)) {
        int end = source.indexOf(":]", at + 1);
        if (end < 0) {
          throw invalid("brackets [] not balanced");
        }
        String name = source.substring(at - 1, end + 2);
        out.append(UNICODE_CLASSES.getOrDefault(name, name));
        at = end + 2;
      } else if (next == '[' && (source.startsWith(".", at) || source.startsWith("=", at))) {
        throw SqlError.unsupported("a collating element in a regular expression");
      } else {
        out.append(next);
        if (next == ']' && at - 1 > firstMember) {
          return;
        }
      }
    }
  }

  private void translateEscape(boolean isInBrackets) {
    if (at == source.length()) {
      throw invalid("invalid escape \\ sequence");
    }
    char next = source.charAt(at++);
    out.append(
        switch (next) {
          case 'w' -> isInBrackets ? WORD : "[" + WORD + "]";
          case 'W' -> isInBrackets ? "\\W" : "[^" + WORD + "]";
          case 's' -> isInBrackets ? BLANK : "[" + BLANK + "]";
          case 'S' -> isInBrackets ? "\\S" : "[^" + BLANK + "]";
          case 'm', 'M', 'y' -> "\\b";
          case 'Y' -> "\\B";
          case 'Z' -> "\\z";
          case 'b' -> "\\x08";
          case 'B' -> "\\\\";
          case 'e' -> "\\x1b";
          case 'u' -> hexCharacter(4, 4);
          case 'U' -> hexCharacter(8, 8);
          case 'x' -> hexCharacter(1, 8);
          case 'A', 'd', 'D', 'a', 'f', 'n', 'r', 't', 'v', '0' -> "\\" + next;
          default -> {
            if (Input.isDigit(next)) {
              throw SqlError.unsupported("a back reference in a regular expression");
            }
            if (next < 128 && Character.isLetter(next)) {
              throw invalid("invalid escape \\ sequence");
            }
            yield next < 128 ? "\\" + next : String.valueOf(next);
          }
        });
  }

  private String hexCharacter(int minDigits, int maxDigits) {
    int start = at;
    while (at < source.length()
        && at - start < maxDigits
        && HexFormat.isHexDigit(source.charAt(at))) {
      at++;
    }
    if (at - start < minDigits) {
      throw invalid("invalid escape \\ sequence");
    }
    return "\\x{" + source.substring(start, at) + "}";
  }

  /// The regular expression that matches what a pattern of SIMILAR TO does.
  public static String ofSimilarTo(String pattern, String escape) {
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

  private static SqlError invalid(String reason) {
    return SqlError.of(
        SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", reason);
  }
}
