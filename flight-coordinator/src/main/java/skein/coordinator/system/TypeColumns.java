package skein.coordinator.system;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.time.Timestamps;
import skein.sql.bind.TypeNames;

/// The columns by which `information_schema` describes a type.
final class TypeColumns {
  private static final int MAX_BYTES_PER_CHARACTER = 4;
  private static final int MAX_TEXT_BYTES = 1 << 30;

  private TypeColumns() {}

  static <T> ViewDefinition<T> add(ViewDefinition<T> view, Function<T, SqlType> type) {
    return view.text("data_type", item -> dataType(type.apply(item)))
        .integer("character_maximum_length", item -> length(type.apply(item)))
        .integer("character_octet_length", item -> bytes(type.apply(item)))
        .integer("numeric_precision", item -> precision(type.apply(item)))
        .integer("numeric_precision_radix", item -> radix(type.apply(item).kind()))
        .integer("numeric_scale", item -> scale(type.apply(item)))
        .integer("datetime_precision", item -> fractionDigits(type.apply(item)))
        .text("udt_catalog", _ -> Catalog.DATABASE)
        .text("udt_schema", _ -> "pg_catalog")
        .text("udt_name", item -> TypeNames.catalogName(type.apply(item).kind()));
  }

  static String dataType(SqlType type) {
    return type.kind().isArray() ? "ARRAY" : type.kind().sqlName();
  }

  private static @Nullable Integer declared(SqlType type) {
    return type.precision() == SqlType.UNLIMITED ? null : type.precision();
  }

  private static @Nullable Integer length(SqlType type) {
    return type.kind().isText() ? declared(type) : null;
  }

  private static @Nullable Integer bytes(SqlType type) {
    if (!type.kind().isText()) {
      return null;
    }
    return type.precision() == SqlType.UNLIMITED
        ? MAX_TEXT_BYTES
        : type.precision() * MAX_BYTES_PER_CHARACTER;
  }

  static @Nullable Integer precision(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> Short.SIZE;
      case INTEGER -> Integer.SIZE;
      case BIGINT -> Long.SIZE;
      case REAL -> Float.PRECISION;
      case DOUBLE -> Double.PRECISION;
      case NUMERIC -> declared(type);
      default -> null;
    };
  }

  private static @Nullable Integer radix(TypeKind kind) {
    if (kind == TypeKind.NUMERIC) {
      return 10;
    }
    return kind.isInteger() || kind.isFloat() ? 2 : null;
  }

  private static @Nullable Integer scale(SqlType type) {
    boolean hasScale =
        type.kind().isInteger() || (type.kind() == TypeKind.NUMERIC && declared(type) != null);
    return hasScale ? type.scale() : null;
  }

  private static @Nullable Integer fractionDigits(SqlType type) {
    return switch (type.kind()) {
      case DATE -> 0;
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          requireNonNullElse(declared(type), Timestamps.FRACTION_DIGITS);
      default -> null;
    };
  }
}
