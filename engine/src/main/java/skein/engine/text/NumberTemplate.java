package skein.engine.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;

/// A template of `to_char` or `to_number`, such as `FM$9,990.00`.
public final class NumberTemplate {
  private static final Pattern ITEM =
      Pattern.compile("(?is)\"([^\"]*)\"?|FM|MI|PL|SG|PR|TH|RN|EEEE|.");
  private static final List<String> UNSUPPORTED = List.of("B", "C");

  private static final int ROMAN_WIDTH = 15;

  private enum Kind {
    DIGIT,
    POINT,
    SEPARATOR,
    ANCHORED_SIGN,
    MINUS,
    PLUS,
    SIGN,
    BRACKET,
    ORDINAL,
    ROMAN,
    EXPONENT,
    SHIFT,
    LITERAL
  }

  private record Item(Kind kind, String text) {}

  private final List<Item> items = new ArrayList<>();
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final StringBuilder wholePlaces = new StringBuilder();
  private final StringBuilder decimalPlaces = new StringBuilder();
  private boolean isPadded = true;
  private boolean hasLeadingSign;

  /// The places after a `V`, by which the number is shifted.
  private int shift;

  public NumberTemplate(String template) {
    for (Matcher item = ITEM.matcher(template); item.find(); ) {
      String pattern = item.group().toUpperCase(Locale.ROOT);
      if (UNSUPPORTED.contains(pattern)) {
        throw SqlError.unsupported("the number template pattern " + pattern);
      }
      if (kinds.contains(Kind.EXPONENT)) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "\"EEEE\" must be the last pattern used");
      }
      switch (pattern) {
        case "FM" -> isPadded = false;
        case "9", "0" -> {
          (kinds.contains(Kind.POINT) ? decimalPlaces : wholePlaces).append(pattern);
          add(Kind.DIGIT, pattern);
          shift += kinds.contains(Kind.SHIFT) ? 1 : 0;
        }
        case ".", "D" -> addOnce(Kind.POINT, ".");
        case ",", "G" -> add(Kind.SEPARATOR, ",");
        case "S" -> {
          hasLeadingSign = !kinds.contains(Kind.DIGIT) && !kinds.contains(Kind.POINT);
          addOnce(Kind.ANCHORED_SIGN, pattern);
        }
        case "MI" -> add(Kind.MINUS, pattern);
        case "PL" -> add(Kind.PLUS, pattern);
        case "SG" -> add(Kind.SIGN, pattern);
        case "PR" -> add(Kind.BRACKET, pattern);
        case "TH" -> add(Kind.ORDINAL, item.group());
        case "RN" -> add(Kind.ROMAN, item.group());
        case "EEEE" -> add(Kind.EXPONENT, "");
        case "V" -> add(Kind.SHIFT, "");
        case "L" -> add(Kind.LITERAL, " ");
        default -> add(Kind.LITERAL, item.group(1) == null ? item.group() : item.group(1));
      }
    }
    if (kinds.contains(Kind.SHIFT) && kinds.contains(Kind.POINT)) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "cannot use \"V\" and decimal point together");
    }
    if (kinds.contains(Kind.EXPONENT)
        && !(isPadded
            && EnumSet.of(Kind.DIGIT, Kind.POINT, Kind.SEPARATOR, Kind.LITERAL, Kind.EXPONENT)
                .containsAll(kinds))) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "\"EEEE\" is incompatible with other formats");
    }
  }

  private void add(Kind kind, String text) {
    kinds.add(kind);
    items.add(new Item(kind, text));
  }

  private void addOnce(Kind kind, String text) {
    if (kinds.contains(kind)) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "cannot use \"%s\" twice", text);
    }
    add(kind, text);
  }

  /// The number of digits after the point.
  private int scale() {
    return decimalPlaces.length();
  }

  public String format(BigDecimal number) {
    return format(number, RoundingMode.HALF_UP);
  }

  public String format(BigDecimal number, RoundingMode rounding) {
    if (kinds.contains(Kind.EXPONENT)) {
      return Numerals.scientific(number, scale(), rounding);
    }
    BigDecimal rounded = number.movePointRight(shift).setScale(scale(), rounding);
    boolean isNegative = rounded.signum() < 0;
    String digits = digits(rounded.abs());
    String blank = isPadded ? " " : "";
    var out = new StringBuilder();
    int place = 0;
    boolean hasBegun = false;
    for (Item item : items) {
      boolean isShown =
          item.kind() == Kind.POINT || (item.kind() == Kind.DIGIT && digits.charAt(place) != ' ');
      if (isShown && !hasBegun) {
        out.append(signBeforeDigits(isNegative, blank));
        hasBegun = true;
      }
      switch (item.kind()) {
        case DIGIT -> out.append(isShown ? digits.substring(place, place + 1) : blank);
        case POINT, LITERAL, EXPONENT, SHIFT -> out.append(item.text());
        case ROMAN -> out.append(roman(number.setScale(0, rounding), item.text()));
        case ORDINAL ->
            out.append(
                isNegative || digits.startsWith("#") || kinds.contains(Kind.POINT)
                    ? ""
                    : Numerals.ordinalSuffix(
                        rounded.remainder(BigDecimal.valueOf(100)).longValue(), item.text()));
        case SEPARATOR -> out.append(hasBegun ? item.text() : blank);
        case ANCHORED_SIGN -> out.append(hasLeadingSign ? "" : isNegative ? "-" : "+");
        case MINUS -> out.append(isNegative ? "-" : blank);
        case PLUS -> out.append(isNegative ? blank : "+");
        case SIGN -> out.append(isNegative ? "-" : "+");
        case BRACKET -> out.append(isNegative ? ">" : blank);
      }
      place += item.kind() == Kind.DIGIT ? 1 : 0;
    }
    return out.toString();
  }

  private String roman(BigDecimal whole, String pattern) {
    if (whole.signum() <= 0 || whole.compareTo(BigDecimal.valueOf(Numerals.MAX_ROMAN)) > 0) {
      return "#".repeat(ROMAN_WIDTH);
    }
    String numeral =
        Strings.padStart(Numerals.roman(whole.intValue()), isPadded ? ROMAN_WIDTH : 0, ' ');
    return pattern.equals("RN") ? numeral : numeral.toLowerCase(Locale.ROOT);
  }

  /// One character for each place: a digit, a blank for a zero that is not shown, or `#` if the
  /// number is too large.
  private String digits(BigDecimal magnitude) {
    int places = wholePlaces.length() + scale();
    String unscaled = magnitude.signum() == 0 ? "" : magnitude.unscaledValue().toString();
    if (unscaled.length() > places) {
      return "#".repeat(places);
    }
    char[] digits = Strings.padStart(unscaled, places, '0').toCharArray();
    int end = places;
    while (!isPadded
        && end > wholePlaces.length() + decimalPlaces.lastIndexOf("0") + 1
        && digits[end - 1] == '0') {
      digits[--end] = ' ';
    }
    // The zero before the point is left out if any digit follows it.
    int lastHidden = wholePlaces.length() - (end > wholePlaces.length() ? 1 : 2);
    for (int place = 0;
        place <= lastHidden && digits[place] == '0' && wholePlaces.charAt(place) == '9';
        place++) {
      digits[place] = ' ';
    }
    return new String(digits);
  }

  private String signBeforeDigits(boolean isNegative, String blank) {
    if (kinds.contains(Kind.ANCHORED_SIGN)) {
      return !hasLeadingSign ? "" : isNegative ? "-" : "+";
    }
    if (kinds.contains(Kind.MINUS) || kinds.contains(Kind.SIGN)) {
      return "";
    }
    return !isNegative ? blank : kinds.contains(Kind.BRACKET) ? "<" : "-";
  }

  /// Reads as many digits as the template has places for, and skips whatever else is not a sign or
  /// the point.
  public BigDecimal parse(String text) {
    if (!Collections.disjoint(kinds, EnumSet.of(Kind.ROMAN, Kind.EXPONENT, Kind.SHIFT))) {
      throw SqlError.unsupported("reading the number template patterns RN, EEEE and V");
    }
    int point = kinds.contains(Kind.POINT) ? text.indexOf('.') : -1;
    CharMatcher isDigit = CharMatcher.inRange('0', '9');
    String whole =
        isDigit.retainFrom(
            point < 0 ? Iterables.get(Splitter.on('.').split(text), 0) : text.substring(0, point));
    String decimals = point < 0 ? "" : isDigit.retainFrom(text.substring(point));
    if (whole.isEmpty() && decimals.isEmpty()) {
      throw SqlError.of(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "invalid input syntax for type numeric: %s",
          Input.quoted(text));
    }
    if (whole.length() > Math.min(wholePlaces.length(), 2 * SqlType.MAX_NUMERIC_DIGITS)) {
      throw SqlError.of(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "%s has more digits than its template",
          Input.quoted(text));
    }
    var magnitude =
        new BigDecimal(
            "0"
                + whole
                + "."
                + decimals.substring(
                    0, Math.min(decimals.length(), Math.min(scale(), SqlType.MAX_NUMERIC_DIGITS))));
    return (text.contains("-") || (kinds.contains(Kind.BRACKET) && text.contains("<")))
        ? magnitude.negate()
        : magnitude;
  }
}
