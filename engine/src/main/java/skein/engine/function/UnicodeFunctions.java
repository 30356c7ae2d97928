package skein.engine.function;

import com.google.common.base.Enums;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Normal forms and escapes of Unicode.
public final class UnicodeFunctions {
  private static final String NORMALIZE =
      "`normalize(text, form)`: in the form `NFC`, which is the default, `NFD`, `NFKC` or `NFKD`.";
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(\\\\|u?\\p{XDigit}{4}|\\+\\p{XDigit}{6}|U\\p{XDigit}{8})?");

  private UnicodeFunctions() {}

  @SqlFunction(value = "normalize(text) -> text", fails = Failure.NEVER, doc = NORMALIZE)
  public static String compose(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  @SqlFunction(
      value = "normalize(text, text) -> text",
      fails = Failure.ON_BAD_PATTERN,
      doc = NORMALIZE)
  public static String normalize(String text, String form) {
    return Normalizer.normalize(text, form(form));
  }

  @SqlFunction(
      value = "is_normalized(text, text) -> boolean",
      fails = Failure.ON_BAD_PATTERN,
      doc = "`text IS [form] NORMALIZED`.")
  public static boolean isNormalized(String text, String form) {
    return Normalizer.isNormalized(text, form(form));
  }

  private static Normalizer.Form form(String name) {
    return Enums.getIfPresent(Normalizer.Form.class, name.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(() -> Errors.invalidParameter("invalid normalization form: " + name));
  }

  @SqlFunction(
      value = "unistr(text) -> text",
      doc =
          "Replaces `\\XXXX`, `\\uXXXX`, `\\+XXXXXX` and `\\UXXXXXXXX` with the characters of those code points.")
  public static String unescape(String text) {
    String result =
        ESCAPE
            .matcher(text)
            .replaceAll(escape -> Matcher.quoteReplacement(character(escape.group(1))));
    if (result.codePoints().anyMatch(each -> Character.getType(each) == Character.SURROGATE)) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
    }
    return result;
  }

  private static String character(@Nullable String escape) {
    if (escape == null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape")
          .hint("Unicode escapes must be \\XXXX, \\+XXXXXX, \\uXXXX, or \\UXXXXXXXX.");
    }
    if (escape.equals("\\")) {
      return escape;
    }
    // The digits are even in number, so an odd length has a prefix.
    long codePoint = Long.parseLong(escape.substring(escape.length() % 2), 16);
    if (codePoint == 0 || codePoint > Character.MAX_CODE_POINT) {
      throw Errors.invalidParameter("invalid Unicode code point: " + escape);
    }
    return Character.toString((int) codePoint);
  }
}
