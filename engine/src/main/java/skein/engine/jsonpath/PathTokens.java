package skein.engine.jsonpath;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Reads the words, numbers, strings and symbols of a path.
final class PathTokens {
  /// This also bounds how deep a path's syntax is.
  private static final int MAX_TOKENS = 2000;

  private static final Pattern BLANKS = Pattern.compile("(?:\\s++|(?s:/\\*.*?\\*/))*+");
  private static final Pattern NUMBER =
      Pattern.compile("(?:(?:0|[1-9]\\d*+)(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern WORD =
      Pattern.compile("[^?%$.\\[\\]{}()|&!=<>@#,*:\\-+/\\\\\"\\s]++");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?s)\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}|([^xu]))");

  private final String text;
  private int at;
  private int count;

  PathTokens(String text) {
    this.text = text;
    advance(0);
  }

  boolean isAtEnd() {
    return at == text.length();
  }

  boolean sees(String symbol) {
    return text.startsWith(symbol, at);
  }

  /// Moves past the symbol, if it is next.
  boolean take(String symbol) {
    boolean isNext = sees(symbol);
    if (isNext) {
      advance(at + symbol.length());
    }
    return isNext;
  }

  void expect(String symbol) {
    if (!take(symbol)) {
      throw syntaxError();
    }
  }

  /// Moves past the keyword, in any case, if it is next.
  boolean takeKeyword(String keyword) {
    Matcher word = at(WORD);
    boolean isNext = word.lookingAt() && word.group().equalsIgnoreCase(keyword);
    if (isNext) {
      advance(word.end());
    }
    return isNext;
  }

  void expectKeyword(String keyword) {
    if (!takeKeyword(keyword)) {
      throw syntaxError();
    }
  }

  /// The name that follows `$` at once; null if `$` is not next, or is alone.
  @Nullable String takeVariable() {
    if (!sees("$")) {
      return null;
    }
    at++;
    if (sees("\"") || at(WORD).lookingAt()) {
      return name();
    }
    at--;
    return null;
  }

  @Nullable String takeNumber() {
    return take(NUMBER);
  }

  /// A word or a string.
  String name() {
    String name = sees("\"") ? string() : take(WORD);
    if (name == null) {
      throw syntaxError();
    }
    return name;
  }

  String string() {
    if (!sees("\"")) {
      throw syntaxError();
    }
    var contents = new StringBuilder();
    at++;
    while (!sees("\"")) {
      if (isAtEnd()) {
        throw syntaxError();
      } else if (sees("\\")) {
        contents.appendCodePoint(escaped());
      } else {
        contents.append(text.charAt(at++));
      }
    }
    advance(at + 1);
    return contents.toString();
  }

  private int escaped() {
    Matcher escape = at(ESCAPE);
    if (!escape.lookingAt()) {
      throw syntaxError();
    }
    at = escape.end();
    for (int group = 1; group <= 3; group++) {
      if (escape.group(group) != null) {
        int character = Integer.parseInt(escape.group(group), 16);
        if (character == 0 || character > Character.MAX_CODE_POINT) {
          throw SqlError.of(
              SqlState.UNTRANSLATABLE_CHARACTER, "unsupported Unicode escape sequence");
        }
        return character;
      }
    }
    int letter = "bfnrtv".indexOf(escape.group(4));
    return letter < 0 ? escape.group(4).codePointAt(0) : "\b\f\n\r\t\013".charAt(letter);
  }

  SqlError syntaxError() {
    return isAtEnd()
        ? SqlError.of(SqlState.SYNTAX_ERROR, "syntax error at end of jsonpath input")
        : SqlError.of(
            SqlState.SYNTAX_ERROR,
            "syntax error at or near \"%s\" of jsonpath input",
            Ascii.truncate(text.substring(at), 20, "..."));
  }

  private @Nullable String take(Pattern pattern) {
    Matcher token = at(pattern);
    if (!token.lookingAt()) {
      return null;
    }
    advance(token.end());
    return token.group();
  }

  private Matcher at(Pattern pattern) {
    return pattern.matcher(text).region(at, text.length());
  }

  private void advance(int end) {
    if (++count > MAX_TOKENS) {
      throw SqlError.of(
          SqlState.STATEMENT_TOO_COMPLEX, "a JSON path has more than %d tokens", MAX_TOKENS);
    }
    at = end;
    Matcher blanks = at(BLANKS);
    at = blanks.lookingAt() ? blanks.end() : end;
  }
}
