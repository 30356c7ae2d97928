package skein.core.type;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A SQL type without its length, precision or scale. Each says how its values are held: as a
/// signed integer of up to 128 bits, or as bytes.
public enum TypeKind {
  /// 0 or 1.
  BOOLEAN("boolean"),
  SMALLINT("smallint"),
  INTEGER("integer"),
  BIGINT("bigint"),
  /// The bits of the double that equals the float.
  REAL("real"),
  /// The bits of the double.
  DOUBLE("double precision"),
  /// The unscaled value; the scale is the type's.
  NUMERIC("numeric"),
  /// UTF-8 without trailing blanks; the padding is added when a client is shown the value.
  CHAR("character"),
  /// UTF-8.
  VARCHAR("character varying"),
  /// UTF-8.
  TEXT("text"),
  BYTEA("bytea"),
  /// Days since 1970-01-01.
  DATE("date"),
  /// Microseconds since midnight.
  TIME("time without time zone"),
  /// Microseconds since 1970-01-01 00:00.
  TIMESTAMP("timestamp without time zone"),
  /// Microseconds since 1970-01-01 00:00 UTC.
  TIMESTAMPTZ("timestamp with time zone"),
  /// Months and days in the high word, microseconds in the low word.
  INTERVAL("interval"),
  /// Sixteen bytes, most significant first.
  UUID("uuid"),
  /// UTF-8, as it was written.
  JSON("json"),
  /// See [skein.core.value.Jsonb].
  JSONB("jsonb"),

  // An array is a PackedList of its elements.
  BOOLEAN_ARRAY(BOOLEAN),
  SMALLINT_ARRAY(SMALLINT),
  INTEGER_ARRAY(INTEGER),
  BIGINT_ARRAY(BIGINT),
  REAL_ARRAY(REAL),
  DOUBLE_ARRAY(DOUBLE),
  NUMERIC_ARRAY(NUMERIC),
  CHAR_ARRAY(CHAR),
  VARCHAR_ARRAY(VARCHAR),
  TEXT_ARRAY(TEXT),
  BYTEA_ARRAY(BYTEA),
  DATE_ARRAY(DATE),
  TIME_ARRAY(TIME),
  TIMESTAMP_ARRAY(TIMESTAMP),
  TIMESTAMPTZ_ARRAY(TIMESTAMPTZ),
  INTERVAL_ARRAY(INTERVAL),
  UUID_ARRAY(UUID),
  JSON_ARRAY(JSON),
  JSONB_ARRAY(JSONB);

  /// The kinds that are no arrays.
  public static final List<TypeKind> SCALARS =
      Stream.of(values()).filter(kind -> !kind.isArray()).toList();

  public static final List<TypeKind> ARRAYS =
      Stream.of(values()).filter(TypeKind::isArray).toList();

  private static final Map<TypeKind, TypeKind> ARRAY_OF =
      Maps.uniqueIndex(ARRAYS, TypeKind::element);

  private final String sqlName;
  private final @Nullable TypeKind element;

  TypeKind(String sqlName) {
    this.sqlName = sqlName;
    this.element = null;
  }

  TypeKind(TypeKind element) {
    this.sqlName = element.sqlName + "[]";
    this.element = element;
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isText() {
    return this == CHAR || this == VARCHAR || this == TEXT;
  }

  /// Whether values are held as bytes rather than as an integer.
  public boolean isBytes() {
    return isText() || this == BYTEA || this == UUID || this == JSON || isNested();
  }

  /// Whether no bytes at all make a value.
  public boolean hasEmptyValue() {
    return isText() || this == BYTEA;
  }

  public boolean isArray() {
    return element != null;
  }

  /// Whether values hold other values, and so are not ordered by their bytes.
  public boolean isNested() {
    return isArray() || this == JSONB;
  }

  /// The kind of an array's elements. Any other kind is its own.
  public TypeKind element() {
    return element == null ? this : element;
  }

  /// The array of this kind. As in PostgreSQL, an array is its own.
  public TypeKind array() {
    return requireNonNull(ARRAY_OF.get(element()));
  }

  /// Whether values can need more than 64 bits.
  public boolean isWide() {
    return this == NUMERIC || this == INTERVAL;
  }
}
