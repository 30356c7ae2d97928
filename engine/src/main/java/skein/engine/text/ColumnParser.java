package skein.engine.text;

import java.time.ZoneId;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.engine.vector.VectorBuilder;

/// Parses the fields of one column of a text file as [ValueText] does, but without making an object
/// of each number, date or text. Any number of threads may share it.
public final class ColumnParser {
  private final SqlType type;
  private final ZoneId zone;

  private ColumnParser(SqlType type, ZoneId zone) {
    this.type = type;
    this.zone = zone;
  }

  public static ColumnParser of(SqlType type, ZoneId zone) {
    return new ColumnParser(type, zone);
  }

  /// Appends the value whose text is `data` from `start` up to `end`.
  public void append(byte[] data, int start, int end, VectorBuilder out) {
    switch (type.kind()) {
      case CHAR, VARCHAR, TEXT ->
          out.appendBytes(data, start, ValueText.checkedEnd(type, data, start, end));
      case NUMERIC -> {
        long plain = NumericText.parsePlain(type, data, start, end);
        if (plain == NumericText.NOT_PLAIN) {
          out.append(NumericText.parse(type, data, start, end));
        } else {
          out.appendLong(plain);
        }
      }
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          out.appendLong(ValueText.parseLong(type, data, start, end, zone));
      default -> out.append(ValueText.parse(type, new Bytes(data, start, end), zone));
    }
  }
}
