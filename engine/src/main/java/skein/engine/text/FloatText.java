package skein.engine.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import java.math.BigDecimal;
import skein.core.type.TypeKind;

/// Parses and formats real and double precision.
final class FloatText {
  private static final int SMALLEST_PLAIN_EXPONENT = -4;
  private static final int REAL_DIGITS = 6;
  private static final int DOUBLE_DIGITS = 15;

  private FloatText() {}

  static double parse(TypeKind kind, byte[] data, int start, int end) {
    int from = Input.skipBlanks(data, start, end);
    int to = Input.skipBlanksBack(data, from, end);
    // This also keeps out Java's suffixes, as in 1f.
    if (from == to || data[from] < ' ' || !(Input.isDigit(data[to - 1]) || data[to - 1] == '.')) {
      return parseSpecial(kind, data, start, end);
    }
    double value;
    try {
      value =
          kind == TypeKind.REAL
              ? JavaFloatParser.parseFloat(data, from, to - from)
              : JavaDoubleParser.parseDouble(data, from, to - from);
    } catch (NumberFormatException e) {
      throw Input.invalid(kind, data, start, end).causedBy(e);
    }
    if (Double.isInfinite(value) || (value == 0 && !isZero(data, from, to))) {
      throw Input.outOfRange(kind, data, start, end);
    }
    return value;
  }

  private static boolean isZero(byte[] data, int start, int end) {
    for (int at = start; at < end && data[at] < 'A'; at++) {
      if (data[at] > '0') {
        return false;
      }
    }
    return true;
  }

  private static double parseSpecial(TypeKind kind, byte[] data, int start, int end) {
    return switch (Input.folded(data, start, end)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw Input.invalid(kind, data, start, end);
    };
  }

  /// The shortest digits that read back as the same value.
  static String format(TypeKind kind, double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    double magnitude = Math.abs(value);
    boolean isReal = kind == TypeKind.REAL;
    BigDecimal shortest =
        new BigDecimal(isReal ? Float.toString((float) magnitude) : Double.toString(magnitude))
            .stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= SMALLEST_PLAIN_EXPONENT && exponent < (isReal ? REAL_DIGITS : DOUBLE_DIGITS)) {
      return sign + shortest.toPlainString();
    }
    return sign
        + shortest.movePointLeft(exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
