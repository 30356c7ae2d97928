package skein.sql.algebra;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;

/// SQL's aggregate functions, with PostgreSQL's result types.
public enum AggregateFunction {
  COUNT,
  SUM,
  AVG,
  MIN,
  MAX,
  BOOL_AND,
  BOOL_OR,
  EVERY,
  BIT_AND,
  BIT_OR,
  ANY_VALUE;

  private static final Map<String, AggregateFunction> BY_NAME =
      Arrays.stream(values())
          .collect(Collectors.toMap(each -> each.name().toLowerCase(Locale.ROOT), each -> each));

  /// The function with this lower-case name, if there is one.
  public static @Nullable AggregateFunction named(String name) {
    return BY_NAME.get(name);
  }

  /// Null if the function does not take such an argument.
  public @Nullable SqlType resultType(SqlType argument) {
    TypeKind kind = argument.kind();
    return switch (this) {
      case COUNT -> SqlType.BIGINT;
      case SUM -> sumType(argument);
      case AVG -> averageType(argument);
      case MIN, MAX -> kind == TypeKind.BOOLEAN ? null : argument;
      case BOOL_AND, BOOL_OR, EVERY -> kind == TypeKind.BOOLEAN ? argument : null;
      case BIT_AND, BIT_OR -> kind.isInteger() ? argument : null;
      case ANY_VALUE -> argument;
    };
  }

  private static @Nullable SqlType sumType(SqlType argument) {
    return switch (argument.kind()) {
      case SMALLINT, INTEGER -> SqlType.BIGINT;
      case BIGINT, NUMERIC ->
          argument.equals(SqlType.NUMERIC)
              ? argument
              : SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, argument.scale());
      case REAL, DOUBLE, INTERVAL -> argument;
      default -> null;
    };
  }

  private static @Nullable SqlType averageType(SqlType argument) {
    return switch (argument.kind()) {
      case SMALLINT, INTEGER, BIGINT, NUMERIC ->
          argument.scale() > SqlType.FREE_SCALE ? sumType(argument) : SqlType.NUMERIC;
      case REAL, DOUBLE -> SqlType.DOUBLE;
      case INTERVAL -> argument;
      default -> null;
    };
  }
}
