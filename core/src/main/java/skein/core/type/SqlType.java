package skein.core.type;

/// A SQL type. An array has the precision and scale of its elements.
///
/// @param precision the digits of a numeric, the characters of a char or varchar, or the fractional
///   digits of a time or timestamp; otherwise, or if not declared, [#UNLIMITED]
/// @param scale the digits after a numeric's point; 0 for other types
public record SqlType(TypeKind kind, int precision, int scale) {
  public static final int UNLIMITED = -1;
  public static final int MAX_NUMERIC_DIGITS = 38;

  /// The scale of a numeric that has no scale of its own: a bare `numeric` column, or a quotient.
  public static final int FREE_SCALE = 16;

  public static final SqlType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final SqlType SMALLINT = of(TypeKind.SMALLINT);
  public static final SqlType INTEGER = of(TypeKind.INTEGER);
  public static final SqlType BIGINT = of(TypeKind.BIGINT);
  public static final SqlType REAL = of(TypeKind.REAL);
  public static final SqlType DOUBLE = of(TypeKind.DOUBLE);

  /// The numeric of [#FREE_SCALE]. Its text has no trailing zeros.
  public static final SqlType NUMERIC = of(TypeKind.NUMERIC);

  public static final SqlType TEXT = of(TypeKind.TEXT);
  public static final SqlType BYTEA = of(TypeKind.BYTEA);
  public static final SqlType DATE = of(TypeKind.DATE);
  public static final SqlType TIME = of(TypeKind.TIME);
  public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final SqlType INTERVAL = of(TypeKind.INTERVAL);
  public static final SqlType UUID = of(TypeKind.UUID);
  public static final SqlType JSON = of(TypeKind.JSON);
  public static final SqlType JSONB = of(TypeKind.JSONB);

  public static SqlType of(TypeKind kind) {
    return new SqlType(kind, UNLIMITED, kind.element() == TypeKind.NUMERIC ? FREE_SCALE : 0);
  }

  public static SqlType of(TypeKind kind, int precision) {
    return new SqlType(kind, precision, 0);
  }

  public static SqlType numeric(int precision, int scale) {
    return new SqlType(TypeKind.NUMERIC, precision, scale);
  }

  /// See [TypeKind#element].
  public SqlType element() {
    return new SqlType(kind.element(), precision, scale);
  }

  /// See [TypeKind#array].
  public SqlType array() {
    return new SqlType(kind.array(), precision, scale);
  }

  /// The type as PostgreSQL spells it.
  @Override
  public String toString() {
    if (precision == UNLIMITED) {
      return kind.sqlName();
    }
    return switch (kind) {
      case NUMERIC -> "numeric(" + precision + "," + scale + ")";
      case TIME, TIMESTAMP, TIMESTAMPTZ -> kind.sqlName().replaceFirst(" ", "(" + precision + ") ");
      default -> kind.isArray() ? element() + "[]" : kind.sqlName() + "(" + precision + ")";
    };
  }
}
