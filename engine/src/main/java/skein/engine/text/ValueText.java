package skein.engine.text;

import com.google.common.collect.Iterables;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.PackedList;
import skein.engine.json.JsonForm;
import skein.engine.time.DateUnit;
import skein.engine.time.Timestamps;

/// The text form of every type, as PostgreSQL reads and writes it with ISO dates.
public final class ValueText {
  private ValueText() {}

  public static Datum parse(SqlType type, String text, ZoneId zone) {
    return parse(type, Bytes.of(text), zone);
  }

  /// Numbers and times are rounded to the type, and text that is too long for it raises 22001.
  ///
  /// @param zone the zone of a timestamp with time zone that names none
  /// @return a value that may share the array of `text`
  public static Datum parse(SqlType type, Bytes text, ZoneId zone) {
    byte[] data = text.data();
    return switch (type.kind()) {
      case CHAR, VARCHAR, TEXT ->
          new Bytes(data, text.start(), checkedEnd(type, data, text.start(), text.end()));
      case BYTEA -> BinaryText.parseBytea(text);
      case UUID -> BinaryText.parseUuid(text);
      case NUMERIC -> NumericText.parse(type, data, text.start(), text.end());
      case INTERVAL -> IntervalText.parse(text, DateUnit.SECOND).toBits();
      case JSON, JSONB -> {
        Utf8.check(data, text.start(), text.end());
        yield JsonForm.of(type).parse(text);
      }
      default ->
          type.kind().isArray()
              ? parseArray(type.element(), text, zone)
              : Datum.of(parseLong(type, data, text.start(), text.end(), zone));
    };
  }

  private static Bytes parseArray(SqlType elementType, Bytes text, ZoneId zone) {
    return ArrayText.parse(text, element -> parse(elementType, element, zone));
  }

  /// Parses a literal such as `INTERVAL '90' DAY`.
  ///
  /// @param fields those of its qualifier: year, month, day, hour, minute or second
  public static Datum parseInterval(String text, List<String> fields) {
    String full =
        fields.equals(List.of("minute", "second"))
            ? text.replaceFirst("(?<![\\d:])\\d+:\\d+(?![\\d:.])", "0:$0")
            : text;
    DateUnit last = DateUnit.parse(Iterables.getLast(fields, "second"), TypeKind.INTERVAL);
    return IntervalText.parse(Bytes.of(full), last).toBits();
  }

  /// Parses a value of a type that is held in 64 bits.
  static long parseLong(SqlType type, byte[] data, int start, int end, ZoneId zone) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> IntegerText.parseBoolean(data, start, end) ? 1 : 0;
      case SMALLINT, INTEGER, BIGINT -> IntegerText.parse(kind, data, start, end);
      case REAL, DOUBLE -> Double.doubleToRawLongBits(FloatText.parse(kind, data, start, end));
      case DATE -> DateTimeText.parseDate(data, start, end);
      case TIME -> Timestamps.rounded(DateTimeText.parseTime(data, start, end), type);
      case TIMESTAMP, TIMESTAMPTZ ->
          Timestamps.rounded(
              DateTimeText.parseTimestamp(
                  data, start, end, kind == TypeKind.TIMESTAMP ? null : zone),
              type);
      default -> throw new IllegalArgumentException(type + " is not held in 64 bits");
    };
  }

  /// Checks text from outside, and returns where it ends as a value of `type`.
  static int checkedEnd(SqlType type, byte[] data, int start, int end) {
    Utf8.check(data, start, end);
    return CharacterTypes.assignedEnd(type, data, start, end);
  }

  /// The value as a client is shown it: a char is padded, and a boolean is `t` or `f`.
  public static String format(SqlType type, Datum value, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> value.asBoolean() ? "t" : "f";
      case SMALLINT, INTEGER, BIGINT -> Long.toString(value.asLong());
      case REAL, DOUBLE -> FloatText.format(type.kind(), value.asDouble());
      case NUMERIC -> NumericText.format(type, (Int128) value);

      case BYTEA -> "\\x" + BinaryText.encodeHex((Bytes) value);
      case UUID -> BinaryText.formatUuid((Bytes) value);
      case DATE -> DateTimeText.formatDate(value.asLong());
      case TIME -> DateTimeText.formatTime(value.asLong());
      case TIMESTAMP -> DateTimeText.formatTimestamp(value.asLong(), null);
      case TIMESTAMPTZ -> DateTimeText.formatTimestamp(value.asLong(), zone);
      case INTERVAL -> IntervalText.format(Interval.of((Int128) value));
      default -> formatBytes(type, value, zone).toString();
    };
  }

  /// What [#format] gives, as UTF-8.
  public static Bytes formatBytes(SqlType type, Datum value, ZoneId zone) {
    if (type.kind().isArray()) {
      SqlType elementType = type.element();
      return ArrayText.format(
          elementType.kind(),
          PackedList.of((Bytes) value),
          element -> formatBytes(elementType, element, zone));
    }
    return switch (type.kind()) {
      case CHAR, VARCHAR, TEXT -> CharacterTypes.padded(type, (Bytes) value);
      case JSON, JSONB -> JsonForm.of(type).print((Bytes) value);
      default -> Bytes.of(format(type, value, zone));
    };
  }
}
