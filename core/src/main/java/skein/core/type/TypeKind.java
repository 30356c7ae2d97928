package skein.core.type;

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
  UUID("uuid");

  private final String sqlName;

  TypeKind(String sqlName) {
    this.sqlName = sqlName;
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
    return isText() || this == BYTEA || this == UUID;
  }

  /// Whether values can need more than 64 bits.
  public boolean isWide() {
    return this == NUMERIC || this == INTERVAL;
  }
}
