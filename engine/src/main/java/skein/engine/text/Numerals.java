package skein.engine.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/// Numbers as Roman numerals, ordinals and powers of ten.
final class Numerals {
  static final int MAX_ROMAN = 3999;

  private static final List<String> DIGITS =
      List.of("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX");
  private static final String LETTERS = "IVXLCDM";

  private Numerals() {}

  /// @param number from 1 to [#MAX_ROMAN]
  static String roman(int number) {
    var numeral = new StringBuilder();
    for (int rest = number, place = 0; rest > 0; rest /= 10, place++) {
      char[] letters = DIGITS.get(rest % 10).toCharArray();
      for (int index = 0; index < letters.length; index++) {
        letters[index] = LETTERS.charAt(LETTERS.indexOf(letters[index]) + 2 * place);
      }
      numeral.insert(0, letters);
    }
    return numeral.toString();
  }

  /// `st`, `nd`, `rd` or `th`, in the case of `like`.
  static String ordinalSuffix(long number, String like) {
    long lastTwo = Math.abs(number % 100);
    String suffix =
        switch (lastTwo / 10 == 1 ? 0 : (int) (lastTwo % 10)) {
          case 1 -> "st";
          case 2 -> "nd";
          case 3 -> "rd";
          default -> "th";
        };
    return like.equals("TH") ? suffix.toUpperCase(Locale.ROOT) : suffix;
  }

  /// Such as ` 4.86e-04`, with a blank for the sign of a number that is not negative.
  static String scientific(BigDecimal number, int decimals, RoundingMode rounding) {
    BigDecimal rounded = number.round(new MathContext(decimals + 1, rounding));
    int exponent = number.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
    String digits = rounded.movePointLeft(exponent).setScale(decimals, rounding).toPlainString();
    return String.format(
        Locale.ROOT, "%s%se%+03d", number.signum() < 0 ? "" : " ", digits, exponent);
  }
}
