package skein.sql.bind;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.sql.syntax.Spelling;
import skein.sql.syntax.TypeName;

/// Resolves the names of types.
public final class TypeNames {
  private static final int MAX_CHARACTERS = 10_485_760;
  private static final int MAX_FRACTION_DIGITS = 6;
  private static final int REAL_BITS = 24;
  private static final int DOUBLE_BITS = 53;
  private static final int POSTGRES_MAX_DIGITS = 1000;

  private static final Pattern OTHER_TYPES =
      Pattern.compile(
          """
          (small|big)?serial[248]?|xml|money|bit( varying)?|varbit|timetz\
          |time with time zone|inet|cidr|macaddr8?|point|line|lseg|box|path|polygon|circle\
          |ts(vector|query)|(int[48]|num|ts|tstz|date)(multi)?range|name|[ocxt]id|reg[a-z]+\
          |pg_lsn|record""");

  private TypeNames() {}

  public static @Nullable TypeKind kind(String name) {
    return switch (name) {
      case "boolean", "bool" -> TypeKind.BOOLEAN;
      case "smallint", "int2" -> TypeKind.SMALLINT;
      case "integer", "int", "int4" -> TypeKind.INTEGER;
      case "bigint", "int8" -> TypeKind.BIGINT;
      case "real", "float4" -> TypeKind.REAL;
      case "double precision", "float8", "float" -> TypeKind.DOUBLE;
      case "numeric", "decimal", "dec" -> TypeKind.NUMERIC;
      case "character", "char", "nchar", "bpchar" -> TypeKind.CHAR;
      case "character varying", "char varying", "nchar varying", "varchar" -> TypeKind.VARCHAR;
      case "text", "jsonpath" -> TypeKind.TEXT;
      case "bytea" -> TypeKind.BYTEA;
      case "date" -> TypeKind.DATE;
      case "time", "time without time zone" -> TypeKind.TIME;
      case "timestamp", "timestamp without time zone" -> TypeKind.TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> TypeKind.TIMESTAMPTZ;
      case "interval" -> TypeKind.INTERVAL;
      case "uuid" -> TypeKind.UUID;
      case "json" -> TypeKind.JSON;
      case "jsonb" -> TypeKind.JSONB;
      default -> null;
    };
  }

  /// The name under which PostgreSQL's catalog has a type. It names the result of a cast.
  static String catalogName(TypeName type) {
    TypeKind kind =
        type.name().equals("float") ? resolve(type).kind().element() : kind(type.name());
    return kind == null ? type.name() : catalogName(kind);
  }

  public static String catalogName(TypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> "bool";
      case SMALLINT -> "int2";
      case INTEGER -> "int4";
      case BIGINT -> "int8";
      case REAL -> "float4";
      case DOUBLE -> "float8";
      case CHAR -> "bpchar";
      default ->
          kind.isArray() ? "_" + catalogName(kind.element()) : kind.name().toLowerCase(Locale.ROOT);
    };
  }

  public static SqlType resolve(TypeName type) {
    try {
      SqlType element = withModifiers(knownKind(type.name()), type);
      return type.isArray() ? element.array() : element;
    } catch (SqlError error) {
      throw error.at(type.at());
    }
  }

  private static TypeKind knownKind(String name) {
    TypeKind kind = kind(name);
    if (kind != null) {
      return kind;
    }
    if (OTHER_TYPES.matcher(name).matches()) {
      throw SqlError.unsupported("the type " + name);
    }
    throw Spelling.suggest(
        SqlError.of(SqlState.UNDEFINED_OBJECT, "type \"%s\" does not exist", name),
        name,
        TypeKind.SCALARS.stream().flatMap(each -> Stream.of(each.sqlName(), catalogName(each))));
  }

  private static SqlType withModifiers(TypeKind kind, TypeName type) {
    List<Integer> modifiers = type.modifiers();
    if (kind == TypeKind.INTERVAL && !(type.fields().isEmpty() && modifiers.isEmpty())) {
      throw SqlError.unsupported("an interval type with fields or a precision");
    }
    if (!type.fields().isEmpty()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "only an interval has fields");
    }
    if (modifiers.isEmpty()) {
      boolean isOneCharacter = kind == TypeKind.CHAR && !type.name().equals("bpchar");
      return isOneCharacter ? SqlType.of(kind, 1) : SqlType.of(kind);
    }
    if (modifiers.size() > (kind == TypeKind.NUMERIC ? 2 : 1)) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid type modifier");
    }
    int first = modifiers.getFirst();
    return switch (kind) {
      case NUMERIC -> numeric(first, modifiers.size() == 2 ? modifiers.getLast() : 0);
      case CHAR, VARCHAR -> SqlType.of(kind, within("length", first, 1, MAX_CHARACTERS));
      case TIME, TIMESTAMP, TIMESTAMPTZ ->
          SqlType.of(
              kind,
              within("precision", Math.min(first, MAX_FRACTION_DIGITS), 0, MAX_FRACTION_DIGITS));
      default -> {
        if (!type.name().equals("float")) {
          throw SqlError.of(
              SqlState.SYNTAX_ERROR, "type modifier is not allowed for type \"%s\"", type.name());
        }
        yield within("precision", first, 1, DOUBLE_BITS) <= REAL_BITS
            ? SqlType.REAL
            : SqlType.DOUBLE;
      }
    };
  }

  private static SqlType numeric(int precision, int scale) {
    if (within("precision", precision, 1, POSTGRES_MAX_DIGITS) > SqlType.MAX_NUMERIC_DIGITS) {
      throw SqlError.unsupported(
          "a numeric of more than " + SqlType.MAX_NUMERIC_DIGITS + " digits");
    }
    if (scale < 0 || scale > precision) {
      throw SqlError.unsupported("a scale below 0 or above the precision");
    }
    return SqlType.numeric(precision, scale);
  }

  private static int within(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE, "%s must be between %d and %d", what, least, most);
    }
    return value;
  }
}
