package skein.clients.connection;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.YEAR_OF_ERA;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Field;
import skein.clients.connection.ResultSink.Heading;
import skein.clients.connection.ResultSink.Kind;

/// Spells Arrow values as PostgreSQL does.
final class CellText {
  private static final int REAL_DIGITS = 6;
  private static final int DOUBLE_DIGITS = 15;
  private static final int FREE_PRECISION = 38;
  private static final int FREE_SCALE = 16;
  private static final CharMatcher SPECIAL_IN_ARRAYS = CharMatcher.anyOf("{},\"\\ \t\n\r\f\013");

  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .appendValue(YEAR_OF_ERA, 4, 9, SignStyle.NORMAL)
          .appendLiteral('-')
          .appendValue(MONTH_OF_YEAR, 2)
          .appendLiteral('-')
          .appendValue(DAY_OF_MONTH, 2)
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter TIMESTAMPTZ =
      new DateTimeFormatterBuilder()
          .append(TIMESTAMP)
          .appendOffset("+HH:mm:ss", "+00")
          .toFormatter(Locale.ROOT);

  private CellText() {}

  static Heading heading(Field field) {
    Kind kind =
        switch (field.getType().getTypeID()) {
          case Int, FloatingPoint, Decimal -> Kind.NUMBER;
          case Bool -> Kind.BOOLEAN;
          default -> Kind.TEXT;
        };
    return new Heading(field.getName(), kind);
  }

  /// The text of a value that is not NULL.
  static String of(FieldVector column, int row) {
    return switch (column) {
      case BitVector v -> v.get(row) == 0 ? "f" : "t";
      case Float4Vector v -> floating(Float.toString(v.get(row)), REAL_DIGITS);
      case Float8Vector v -> floating(Double.toString(v.get(row)), DOUBLE_DIGITS);
      case DecimalVector v -> decimal(v, row);
      case VarBinaryVector v -> "\\x" + HexFormat.of().formatHex(v.get(row));
      case DateDayVector v -> date(LocalDate.ofEpochDay(v.get(row)));
      case TimeMicroVector v -> clock(Duration.of(v.get(row), ChronoUnit.MICROS));
      case TimeStampMicroVector v -> timestamp(v.get(row), ZoneOffset.UTC, TIMESTAMP);
      case TimeStampMicroTZVector v ->
          timestamp(v.get(row), ZoneId.of(v.getTimeZone()), TIMESTAMPTZ);
      case IntervalMonthDayNanoVector v -> interval(v.getObject(row));
      case ListVector v -> array(v, row);
      default -> String.valueOf(column.getObject(row));
    };
  }

  private static String array(ListVector lists, int row) {
    FieldVector elements = lists.getDataVector();
    var text = new StringJoiner(",", "{", "}");
    for (int index = lists.getElementStartIndex(row);
        index < lists.getElementEndIndex(row);
        index++) {
      text.add(elements.isNull(index) ? "NULL" : quotedIfNeeded(of(elements, index)));
    }
    return text.toString();
  }

  private static String quotedIfNeeded(String element) {
    return element.isEmpty()
            || element.equalsIgnoreCase("null")
            || SPECIAL_IN_ARRAYS.matchesAnyOf(element)
        ? "\"" + element.replace("\\", "\\\\").replace("\"", "\\\"") + "\""
        : element;
  }

  /// Exponents appear below 1e-4, and from as many digits as the type is sure to hold.
  private static String floating(String shortest, int digits) {
    if (shortest.endsWith("Infinity") || shortest.equals("NaN")) {
      return shortest;
    }
    String sign = shortest.startsWith("-") ? "-" : "";
    BigDecimal magnitude = new BigDecimal(shortest).abs().stripTrailingZeros();
    int exponent = magnitude.precision() - magnitude.scale() - 1;
    if (exponent >= -4 && exponent < digits) {
      return sign + magnitude.toPlainString();
    }
    String mantissa = magnitude.scaleByPowerOfTen(-exponent).toPlainString();
    return sign + mantissa + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /// Arrow needs a scale even for a numeric that has none of its own, such as a quotient.
  private static String decimal(DecimalVector column, int row) {
    boolean free = column.getPrecision() == FREE_PRECISION && column.getScale() == FREE_SCALE;
    BigDecimal value = column.getObject(row);
    return (free ? value.stripTrailingZeros() : value).toPlainString();
  }

  private static String date(LocalDate date) {
    return DATE.format(date) + era(date.getYear());
  }

  private static String timestamp(long micros, ZoneId zone, DateTimeFormatter format) {
    var time = OffsetDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), zone);
    return format.format(time) + era(time.getYear());
  }

  private static String era(int year) {
    return year > 0 ? "" : " BC";
  }

  private static String clock(Duration time) {
    String fraction =
        BigDecimal.valueOf(time.toNanosPart(), 9).stripTrailingZeros().toPlainString();
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d%s",
        time.toHours(),
        time.toMinutesPart(),
        time.toSecondsPart(),
        fraction.substring(1));
  }

  private static String interval(PeriodDuration interval) {
    Period period = interval.getPeriod().normalized();
    long[] amounts = {period.getYears(), period.getMonths(), period.getDays()};
    String[] units = {"year", "mon", "day"};
    var parts = new ArrayList<String>();
    String plus = ""; // A positive field shows its sign after a negative one.
    for (int i = 0; i < amounts.length; i++) {
      long amount = amounts[i];
      if (amount != 0) {
        parts.add((amount > 0 ? plus : "") + amount + " " + units[i] + (amount == 1 ? "" : "s"));
        plus = amount < 0 ? "+" : "";
      }
    }
    Duration time = interval.getDuration();
    if (parts.isEmpty() || !time.isZero()) {
      parts.add((time.isNegative() ? "-" : plus) + clock(time.abs()));
    }
    return String.join(" ", parts);
  }
}
