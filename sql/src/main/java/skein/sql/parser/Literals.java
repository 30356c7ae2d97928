package skein.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The values of number and string tokens.
final class Literals {
  /// Far more than any type holds, and few enough to convert at once.
  private static final int MAX_NUMBER_LENGTH = 1000;

  private static final Pattern QUOTED = Pattern.compile("'((?:[^']++|'')*+)'");
  private static final Pattern ESCAPE =
      Pattern.compile(
          """
          (?<bytes>(?:\\\\[0-7]{1,3}|\\\\x\\p{XDigit}{1,2})++)\
          |\\\\(?:u(?<unit>\\p{XDigit}{4})|U(?<point>\\p{XDigit}{8})|(?<plain>.))|''""",
          Pattern.DOTALL);

  private Literals() {}

  static BigDecimal number(Token token) {
    String text = token.getText().replace("_", "");
    try {
      if (text.length() <= MAX_NUMBER_LENGTH) {
        int radix = radix(text);
        return radix == 10
            ? new BigDecimal(text)
            : new BigDecimal(new BigInteger(text.substring(2), radix));
      }
    } catch (NumberFormatException _) {
      // The exponent is beyond an int.
    }
    throw outOfRange(token);
  }

  static int integer(Token token) {
    if (token.getType() != SqlParser.INTEGER) {
      throw Tokens.syntaxError(token);
    }
    try {
      return number(token).intValueExact();
    } catch (ArithmeticException _) {
      throw outOfRange(token);
    }
  }

  private static SqlError outOfRange(Token token) {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "number is out of range")
        .at(Tokens.at(token));
  }

  private static int radix(String number) {
    return switch (number.length() > 2 ? number.charAt(1) : '0') {
      case 'x', 'X' -> 16;
      case 'o', 'O' -> 8;
      case 'b', 'B' -> 2;
      default -> 10;
    };
  }

  static String string(SqlParser.StringContext string) {
    return string(string.getStart());
  }

  static String string(Token token) {
    String text = token.getText();
    return switch (token.getType()) {
      case SqlParser.DOLLAR_STRING -> {
        int delimiter = text.indexOf('$', 1) + 1;
        yield text.substring(delimiter, text.length() - delimiter);
      }
      case SqlParser.ESCAPED_STRING -> unescape(text.substring(2, text.length() - 1), token);
      default -> unquote(text);
    };
  }

  private static String unquote(String text) {
    if (text.charAt(0) == '\'' && text.indexOf('\'', 1) == text.length() - 1) {
      return text.substring(1, text.length() - 1);
    }
    return QUOTED
        .matcher(text)
        .results()
        .map(part -> part.group(1).replace("''", "'"))
        .collect(Collectors.joining());
  }

  private static String unescape(String text, Token token) {
    String value =
        ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape, token)));
    if (value.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(value)) {
      throw notText(token);
    }
    return value;
  }

  private static String meaning(MatchResult escape, Token token) {
    if (escape.group("bytes") != null) {
      return decodeBytes(escape.group("bytes"), token);
    }
    String code = escape.group("unit") != null ? escape.group("unit") : escape.group("point");
    if (code != null) {
      int codePoint = Integer.parseUnsignedInt(code, 16);
      if (!Character.isValidCodePoint(codePoint)) {
        throw Tokens.syntaxError("invalid Unicode escape value", token);
      }
      return Character.toString(codePoint);
    }
    return switch (escape.group("plain")) {
      case null -> "'";
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "v" -> "\013";
      case "u", "U" ->
          throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid Unicode escape")
              .at(Tokens.at(token));
      case String itself -> itself;
    };
  }

  private static String decodeBytes(String escapes, Token token) {
    var bytes = ByteBuffer.allocate(escapes.length());
    for (String digits : Splitter.on('\\').split(escapes.substring(1))) {
      boolean isHex = digits.startsWith("x");
      bytes.put((byte) Integer.parseInt(isHex ? digits.substring(1) : digits, isHex ? 16 : 8));
    }
    try {
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException _) {
      throw notText(token);
    }
  }

  private static SqlError notText(Token token) {
    return SqlError.of(
            SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\"")
        .at(Tokens.at(token));
  }
}
