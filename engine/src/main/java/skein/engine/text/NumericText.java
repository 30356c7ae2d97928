package skein.engine.text;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;

/// Parses and formats numerics.
final class NumericText {
  /// What [#parsePlain] returns for text that needs [#parse].
  static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final Pattern NUMBER =
      Pattern.compile(
          "([+-]?)(?=\\.?\\d)(\\d++(?:_\\d++)*+)?(?:\\.(\\d++(?:_\\d++)*+)?)?(?:e([+-]?\\d++))?");
  private static final Pattern SPECIAL = Pattern.compile("nan|[+-]?inf(inity)?");

  /// Digits past these cannot change a value that fits, as halves round away from zero.
  private static final int SIGNIFICANT_DIGITS = SqlType.MAX_NUMERIC_DIGITS + 2;

  private NumericText() {}

  /// The unscaled value of a sign, digits and a point, if it needs no rounding and fits both the
  /// type and a long.
  static long parsePlain(SqlType type, byte[] data, int start, int end) {
    boolean isNegative = start < end && data[start] == '-';
    int from = isNegative ? start + 1 : start;
    int point = -1;
    long value = 0;
    for (int at = from; at < end; at++) {
      if (Input.isDigit(data[at])) {
        value = value * 10 + (data[at] - '0');
      } else if (data[at] == '.' && point < 0) {
        point = at;
      } else {
        return NOT_PLAIN;
      }
    }
    int decimals = point < 0 ? 0 : end - point - 1;
    int wholeDigits = (point < 0 ? end : point) - from;
    int digits = wholeDigits + type.scale();
    if (wholeDigits + decimals == 0 || decimals > type.scale() || digits > Decimals.LONG_DIGITS) {
      return NOT_PLAIN;
    }
    value *= Decimals.longPowerOfTen(type.scale() - decimals);
    if (digits > Decimals.digits(type) && value >= Decimals.longPowerOfTen(type.precision())) {
      return NOT_PLAIN;
    }
    return isNegative ? -value : value;
  }

  static Int128 parse(SqlType type, byte[] data, int start, int end) {
    long plain = parsePlain(type, data, start, end);
    if (plain != NOT_PLAIN) {
      return Int128.of(plain);
    }
    // A short number whose scale pushes it past a long, as in a column of bare `numeric`.
    int point = end - 1;
    while (point >= start && data[point] != '.') {
      point--;
    }
    int decimals = point < start ? 0 : end - point - 1;
    plain =
        decimals > type.scale()
            ? NOT_PLAIN
            : parsePlain(
                SqlType.numeric(Decimals.digits(type) - type.scale() + decimals, decimals),
                data,
                start,
                end);
    return plain == NOT_PLAIN
        ? Decimals.of(parseAnyForm(data, start, end), type)
        : Decimals.rescale(Int128.of(plain), type.scale() - decimals);
  }

  private static BigDecimal parseAnyForm(byte[] data, int start, int end) {
    String text = Input.folded(data, start, end);
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      throw SPECIAL.matcher(text).matches()
          ? SqlError.unsupported("a numeric that is NaN or infinite")
          : Input.invalid(TypeKind.NUMERIC, data, start, end);
    }
    String fraction = digits(number.group(3));
    String digits = CharMatcher.is('0').trimLeadingFrom(digits(number.group(2)) + fraction);
    int kept = Math.min(digits.length(), SIGNIFICANT_DIGITS);
    double exponent = number.group(4) == null ? 0 : Double.parseDouble(number.group(4));
    int scale =
        (int) Math.clamp(fraction.length() - (digits.length() - kept) - exponent, -1e6, 1e6);
    return new BigDecimal(new BigInteger(number.group(1) + "0" + digits.substring(0, kept)), scale);
  }

  private static String digits(@Nullable String group) {
    return group == null ? "" : group.replace("_", "");
  }

  static String format(SqlType type, Int128 unscaled) {
    BigDecimal value = unscaled.toBigDecimal(type.scale());
    return (type.precision() == SqlType.UNLIMITED ? value.stripTrailingZeros() : value)
        .toPlainString();
  }
}
