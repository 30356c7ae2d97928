package skein.integration.logic;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.regex.Pattern;

/// A value of a result, spelled as in the files of cases.
record Cell(String text, boolean isNumber) {
  private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?(E[-+]?\\d+)?");
  private static final int ROUNDED_DECIMALS = 6;

  static Cell read(ResultSet row, int column) throws SQLException {
    if (row.getString(column) == null) {
      return new Cell("NULL", false);
    }
    int type = row.getMetaData().getColumnType(column);
    // Plain getObject would widen a real, refuse a zoned timestamp, and shift times by this JVM's
    // zone.
    Object value =
        switch (type) {
          case Types.REAL, Types.FLOAT -> row.getFloat(column);
          case Types.DATE -> row.getObject(column, LocalDate.class);
          case Types.TIME -> LocalTime.parse(row.getString(column));
          case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
              row.getObject(column, LocalDateTime.class);
          default -> row.getObject(column);
        };
    String text =
        switch (value) {
          case Boolean truth -> truth ? "t" : "f";
          case BigDecimal number -> number.toPlainString();
          case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
          case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
          case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
          default ->
              escape(type == Types.CHAR ? value.toString().stripTrailing() : value.toString());
        };
    return new Cell(text, value instanceof Number);
  }

  /// Integers must be equal. Fractions may differ by a billionth, and long ones by a millionth.
  boolean matches(String expected) {
    if (!isNumber || !DECIMAL.matcher(expected).matches() || !DECIMAL.matcher(text).matches()) {
      return text.equals(expected);
    }
    var wanted = new BigDecimal(expected);
    BigDecimal tolerance = expected.contains(".") ? wanted.abs().movePointLeft(9) : BigDecimal.ZERO;
    if (expected.contains(".") && wanted.scale() > ROUNDED_DECIMALS) {
      tolerance = tolerance.max(BigDecimal.ONE.movePointLeft(ROUNDED_DECIMALS));
    }
    return wanted.subtract(new BigDecimal(text)).abs().compareTo(tolerance) <= 0;
  }

  private static String escape(String text) {
    return switch (text) {
      case "" -> "(empty)";
      case "NULL", "(empty)" -> "\\" + text;
      default ->
          text.replaceAll("[\\\\|]", "\\\\$0")
              .replace("\n", "\\n")
              .replace("\r", "\\r")
              .replace("\t", "\\t")
              .replaceAll("\\A | \\z", "\\\\s");
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
