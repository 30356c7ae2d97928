package skein.engine.text;

import com.google.common.base.CharMatcher;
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

/// Compiles PostgreSQL's regular expressions for RE2/J, whose time is linear in the text. That has
/// no back references or lookaround, so expressions that need them go to Java's matcher.
public final class RegularExpressions {
  /// The most characters that an expression may have once its counted repeats are written out.
  private static final int MAX_SIZE = 100_000;

  private static final int MAX_DEPTH = 200;
  private static final int MAX_REPEATS = 255;
  private static final String WORD = "\\pL\\p{Nd}_";
  private static final String BLANK = "\\s\\x0b";
  private static final String WORD_START = "(?<![%1$s])(?=[%1$s])".formatted(WORD);
  private static final String WORD_END = "(?<=[%1$s])(?![%1$s])".formatted(WORD);
  private static final String WORD_EDGE = WORD_START + "|" + WORD_END;
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alpha", "\\pL"),
          Map.entry("upper", "\\p{Lu}"),
          Map.entry("lower", "\\p{Ll}"),
          Map.entry("alnum", "\\pL\\p{Nd}"),
          Map.entry("word", WORD),
          Map.entry("digit", "0-9"),
          Map.entry("xdigit", "0-9A-Fa-f"),
          Map.entry("space", BLANK),
          Map.entry("blank", " \\t"),
          Map.entry("punct", "!-/:-@\\[-`{-~"),
          Map.entry("cntrl", "\\p{Cc}"),
          Map.entry("graph", "!-~\\xa1-\\x{10ffff}"),
          Map.entry("print", " -~\\xa0-\\x{10ffff}"),
          Map.entry("ascii", "\\x00-\\x7f"));
  private static final Pattern REPEATS = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?\\}");

  private final String source;
  private final int options;
  private final boolean isExpanded;
  private final boolean isForJava;
  private final StringBuilder out = new StringBuilder();
  private int at;
  private boolean hasLazyQuantifier;

  private boolean hasAlternatives;
  private boolean hasWordEdges;
  private boolean needsBacktracking;
  private int lookaroundDepth;

  /// For each group so far, whether it is closed.
  private final List<Boolean> groups = new ArrayList<>();

  private RegularExpressions(String source, int options, boolean isExpanded, boolean isForJava) {
    this.source = source;
    this.options = options;
    this.isExpanded = isExpanded;
    this.isForJava = isForJava;
    translateGroup(0);
  }

  /// @param flags letters among `i` (ignore case), `c`, `n` or `m` (by line), `p`, `w`, `s`, `q`
  ///   (literal) and `x` (with blanks and comments)
  public static RegularExpression compile(String expression, String flags) {
    int options = Pattern.DOTALL;
    if (expression.matches("(?s)\\(\\?[a-z]+\\).*")) {
      flags += expression.substring(2, expression.indexOf(')'));
      expression = expression.substring(expression.indexOf(')') + 1);
    }
    for (int index = 0; index < flags.length(); index++) {
      options = withFlag(options, flags.charAt(index));
    }
    boolean isLiteral = flags.contains("q");
    boolean isExpanded = !isLiteral && flags.lastIndexOf('x') > flags.lastIndexOf('t');
    String source = isLiteral ? Pattern.quote(expression) : expression;
    var translation = new RegularExpressions(source, options, isExpanded, false);
    if (!translation.needsBacktracking && !translation.hasWordEdges) {
      return translation.linear();
    }
    RegularExpression backtracking =
        new RegularExpressions(source, options, isExpanded, true).forJava();
    if (translation.needsBacktracking) {
      return backtracking;
    }
    RegularExpression linear = translation.linear();
    return text -> (CharMatcher.ascii().matchesAllOf(text) ? linear : backtracking).search(text);
  }

  private RegularExpression linear() {
    try {
      return new LinearExpression(
          Pattern.compile(
              out.toString(), options | (hasLazyQuantifier ? 0 : Pattern.LONGEST_MATCH)));
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription()).causedBy(e);
    }
  }

  private RegularExpression forJava() {
    String flags =
        "(?d"
            + ((options & Pattern.DOTALL) == 0 ? "" : "s")
            + ((options & Pattern.CASE_INSENSITIVE) == 0 ? "" : "iu")
            + ")";
    try {
      return new BacktrackingExpression(
          java.util.regex.Pattern.compile(flags + out), hasAlternatives && !hasLazyQuantifier);
    } catch (java.util.regex.PatternSyntaxException e) {
      throw (e.getDescription().startsWith("Look-behind")
              ? SqlError.unsupported("a lookbehind of this form")
              : invalid(e.getDescription()))
          .causedBy(e);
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
      case 'q', 't', 'x' -> options;
      case 'b', 'e' -> throw SqlError.unsupported("the regular expression option \"" + flag + "\"");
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
      if (isExpanded && (Character.isWhitespace(next) || next == '#')) {
        while (next == '#' && at < source.length() && source.charAt(at) != '\n') {
          at++;
        }
        continue;
      }
      if (followsQuantifier && next == '+') {
        throw invalid("quantifier operand invalid");
      }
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
        return translateParentheses(depth);
      }
      case '[' -> translateBrackets();
      case '\\' -> translateEscape(false);
      case '{' -> out.append("\\{");
      case '^' -> out.append(isForJava && isByLine() ? "(?<![^\\n])" : "^");
      case '$' -> out.append(!isForJava ? "$" : isByLine() ? "(?![^\\n])" : "\\z");
      default -> {
        hasAlternatives |= first == '|' && lookaroundDepth == 0;
        out.append(first);
      }
    }
    return 1;
  }

  private boolean isByLine() {
    return (options & Pattern.MULTILINE) != 0;
  }

  private long translateParentheses(int depth) {
    String opening =
        Stream.of("?:", "?=", "?!", "?<=", "?<!")
            .filter(each -> source.startsWith(each, at))
            .findFirst()
            .orElse("");
    at += opening.length();
    int looksAround = opening.isEmpty() || opening.equals("?:") ? 0 : 1;
    needsBacktracking |= looksAround > 0;
    // As in PostgreSQL, parentheses within lookaround capture nothing.
    boolean captures = opening.isEmpty() && lookaroundDepth == 0;
    int group = groups.size();
    if (captures) {
      groups.add(false);
    }
    out.append('(').append(opening.isEmpty() && !captures ? "?:" : opening);
    lookaroundDepth += looksAround;
    long size = translateGroup(depth + 1);
    lookaroundDepth -= looksAround;
    if (captures) {
      groups.set(group, true);
    }
    return size + 1;
  }

  private String backtracking(String translation) {
    needsBacktracking = true;
    return "(?:" + translation + ")";
  }

  /// RE2/J knows only the edges of ASCII words.
  private String wordEdge(String ofAscii, String ofAny) {
    hasWordEdges = true;
    return isForJava ? ofAny : ofAscii;
  }

  private String backReference(int group) {
    if (group > groups.size() || !groups.get(group - 1) || lookaroundDepth > 0) {
      throw invalid("invalid backreference number");
    }
    return backtracking("\\" + group);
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
    if (source.startsWith("[:<:]]", at) || source.startsWith("[:>:]]", at)) {
      out.append(backtracking(source.charAt(at + 2) == '<' ? WORD_START : WORD_END));
      at += "[:<:]]".length();
      return;
    }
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
        String members = CLASSES.get(source.substring(at + 1, end));
        if (members == null) {
          throw invalid("invalid character class");
        }
        out.append(members);
        at = end + 2;
      } else if (next == '[' && (source.startsWith(".", at) || source.startsWith("=", at))) {
        throw SqlError.unsupported("a collating element in a regular expression");
      } else if (next == ']' && at - 1 > firstMember) {
        out.append(next);
        return;
      } else {
        // Java nests and intersects classes.
        out.append("[]&".indexOf(next) >= 0 ? "\\" : "").append(next);
      }
    }
  }

  private void translateEscape(boolean isInBrackets) {
    if (at == source.length()) {
      throw invalid("invalid escape \\ sequence");
    }
    char next = source.charAt(at++);
    if (isInBrackets && "mMyYAZ123456789".indexOf(next) >= 0) {
      throw invalid("invalid escape \\ sequence");
    }
    out.append(
        switch (next) {
          case 'w' -> isInBrackets ? WORD : "[" + WORD + "]";
          case 'W' -> isInBrackets ? "\\W" : "[^" + WORD + "]";
          case 's' -> isInBrackets ? BLANK : "[" + BLANK + "]";
          case 'S' -> isInBrackets ? "\\S" : "[^" + BLANK + "]";
          case 'm' -> backtracking(WORD_START);
          case 'M' -> backtracking(WORD_END);
          case 'y' -> wordEdge("\\b", "(?:" + WORD_EDGE + ")");
          case 'Y' -> wordEdge("\\B", "(?!" + WORD_EDGE + ")");
          case 'v' -> "\\x0b";
          case '0' -> octalCharacter();
          case 'Z' -> "\\z";
          case 'b' -> "\\x08";
          case 'B' -> "\\\\";
          case 'e' -> "\\x1b";
          case 'u' -> hexCharacter(4, 4);
          case 'U' -> hexCharacter(8, 8);
          case 'x' -> hexCharacter(1, 8);
          case 'A', 'd', 'D', 'a', 'f', 'n', 'r', 't' -> "\\" + next;
          default -> {
            if (Input.isDigit(next)) {
              if (at < source.length() && Input.isDigit(source.charAt(at))) {
                throw SqlError.unsupported("a back reference or an octal escape above \\9");
              }
              yield backReference(next - '0');
            }
            if (next < 128 && Character.isLetter(next)) {
              throw invalid("invalid escape \\ sequence");
            }
            yield next < 128 ? "\\" + next : String.valueOf(next);
          }
        });
  }

  private String octalCharacter() {
    int value = 0;
    for (int end = Math.min(at + 2, source.length());
        at < end && Character.digit(source.charAt(at), 8) >= 0;
        at++) {
      value = 8 * value + Character.digit(source.charAt(at), 8);
    }
    return "\\x{" + Integer.toHexString(value) + "}";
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

  private static SqlError invalid(String reason) {
    return SqlError.of(
        SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", reason);
  }
}
