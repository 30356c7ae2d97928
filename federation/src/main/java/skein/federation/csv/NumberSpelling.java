package skein.federation.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;

/// Rewrites numbers that have a given decimal separator, and perhaps thousands separators, in SQL's
/// way.
final class NumberSpelling {
  private final char decimalSeparator;
  private final char otherSeparator;
  private final Pattern grouped;

  NumberSpelling(char decimalSeparator) {
    this.decimalSeparator = decimalSeparator;
    this.otherSeparator = decimalSeparator == '.' ? ',' : '.';
    this.grouped =
        Pattern.compile(
            "[+-]?[1-9]\\d{0,2}(?<separator>[%c'’\\p{Z}])\\d{3}(?:\\k<separator>\\d{3}){0,12}(?:[%c]\\d*)?"
                .formatted(otherSeparator, decimalSeparator));
  }

  static boolean appliesTo(TypeKind kind) {
    return kind.isInteger() || kind.isFloat() || kind == TypeKind.NUMERIC;
  }

  /// Null if the text needs no change.
  @Nullable String respell(byte[] data, int start, int end) {
    int at = start;
    while (at < end && (data[at] >= '0' || data[at] == '-')) {
      at++;
    }
    if (at == end) {
      return null;
    }
    String text = new String(data, start, end - start, UTF_8).strip();
    Matcher groups = grouped.matcher(text);
    if (groups.matches()) {
      text = text.replace(groups.group("separator"), "");
    } else if (text.indexOf(otherSeparator) >= 0) {
      throw SqlError.of(
              SqlState.INVALID_TEXT_REPRESENTATION,
              "\"%.40s\" is not a number with the decimal separator '%s'",
              text,
              decimalSeparator)
          .hint("Other separators can only stand between groups of three digits.");
    }
    return text.replace(decimalSeparator, '.');
  }
}
