package skein.engine.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import skein.core.type.TypeKind;
import skein.engine.decimal.Decimals;

/// Parses integers and booleans.
final class IntegerText {
  private static final Pattern INTEGER =
      Pattern.compile(
          "([+-]?)(?:(\\d++(?:_\\d++)*+)|0x((?:_?[0-9a-f])++)|0o((?:_?[0-7])++)|0b((?:_?[01])++))");

  /// The radix of each of the pattern's groups of digits.
  private static final List<Integer> RADIXES = List.of(10, 16, 8, 2);

  private IntegerText() {}

  static long parse(TypeKind kind, byte[] data, int start, int end) {
    boolean isNegative = start < end && data[start] == '-';
    int from = isNegative ? start + 1 : start;
    long value = 0;
    boolean isPlain = from < end && end - from <= Decimals.LONG_DIGITS;
    for (int at = from; isPlain && at < end; at++) {
      isPlain = Input.isDigit(data[at]);
      value = value * 10 + (data[at] - '0');
    }
    if (!isPlain) {
      value = parseAnyForm(kind, data, start, end);
    } else if (isNegative) {
      value = -value;
    }
    if ((kind == TypeKind.INTEGER && value != (int) value)
        || (kind == TypeKind.SMALLINT && value != (short) value)) {
      throw Input.outOfRange(kind, data, start, end);
    }
    return value;
  }

  private static long parseAnyForm(TypeKind kind, byte[] data, int start, int end) {
    Matcher integer = INTEGER.matcher(Input.folded(data, start, end));
    if (!integer.matches()) {
      throw Input.invalid(kind, data, start, end);
    }
    int form = 0;
    while (integer.group(form + 2) == null) {
      form++;
    }
    try {
      return Long.parseLong(
          integer.group(1) + integer.group(form + 2).replace("_", ""), RADIXES.get(form));
    } catch (NumberFormatException e) {
      throw Input.outOfRange(kind, data, start, end).causedBy(e);
    }
  }

  static boolean parseBoolean(byte[] data, int start, int end) {
    int from = Input.skipBlanks(data, start, end);
    int to = Input.skipBlanksBack(data, from, end);
    if (abbreviates("true", 1, data, from, to)
        || abbreviates("1", 1, data, from, to)
        || abbreviates("yes", 1, data, from, to)
        || abbreviates("on", 2, data, from, to)) {
      return true;
    }
    if (abbreviates("false", 1, data, from, to)
        || abbreviates("0", 1, data, from, to)
        || abbreviates("no", 1, data, from, to)
        || abbreviates("off", 2, data, from, to)) {
      return false;
    }
    throw Input.invalid(TypeKind.BOOLEAN, data, start, end);
  }

  private static boolean abbreviates(String word, int minLength, byte[] data, int start, int end) {
    boolean matches = end - start >= minLength && end - start <= word.length();
    for (int at = start; matches && at < end; at++) {
      matches = Character.toLowerCase(data[at] & 0xff) == word.charAt(at - start);
    }
    return matches;
  }
}
