package skein.sql.bind;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.sql.algebra.Rex;
import skein.sql.command.Parameter;
import skein.sql.varying.Varying;

/// The parameters of a statement: the types that their uses give them, and their values.
public final class Placeholders {
  private final @Nullable SqlType[] types;
  private final Function<Operand.Open, Operand> values;

  private Placeholders(int count, int given, Function<Operand.Open, Operand> values) {
    if (given != count) {
      throw SqlError.of(
          SqlState.PROTOCOL_VIOLATION,
          "the statement has %d parameters, but %d were given",
          count,
          given);
    }
    this.types = new SqlType[count];
    this.values = values;
  }

  /// For a statement that is only described. Each parameter is NULL.
  public static Placeholders unbound(int count) {
    return new Placeholders(count, count, open -> new Operand.Null(open.at()));
  }

  public static Placeholders bound(int count, List<Parameter> values) {
    return bound(count, values, (_, value) -> Varying.fixed(value));
  }

  /// @param varying is given the index and the value of a parameter that is not NULL
  public static Placeholders bound(
      int count, List<Parameter> values, BiFunction<Integer, Datum, Varying<Datum>> varying) {
    return new Placeholders(
        count,
        values.size(),
        open -> {
          int index = open.number() - 1;
          Parameter sent = values.get(index);
          return sent.value() == null
              ? new Operand.Null(open.at())
              : literal(varying.apply(index, sent.value()), sent.type(), open.at());
        });
  }

  /// For a batch, in which each parameter is a column of the input.
  public static Placeholders columns(int count, List<SqlType> types) {
    return new Placeholders(
        count,
        types.size(),
        open -> {
          int index = open.number() - 1;
          return new Operand.Typed(Rex.input(index, types.get(index)), open.at());
        });
  }

  private static Operand literal(Varying<Datum> sent, SqlType type, Position at) {
    return switch (type.kind()) {
      case CHAR, VARCHAR, TEXT -> new Operand.Quoted(sent.map(Datum::toString), at);
      case SMALLINT, INTEGER, BIGINT ->
          new Operand.Exact(sent.map(value -> BigDecimal.valueOf(value.asLong())), type.kind(), at);
      case NUMERIC ->
          Numbers.literal(
              sent.map(value -> ((Int128) value).toBigDecimal(type.scale()).stripTrailingZeros()),
              false,
              at);
      default -> new Operand.Typed(Rex.varying(sent, type), at);
    };
  }

  Operand use(int number, Position at) {
    if (number > types.length) {
      throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "there is no parameter $%d", number).at(at);
    }
    return new Operand.Open(number, types[number - 1], at);
  }

  /// Gives a parameter the type that it is used as, unless an earlier use gave it one.
  SqlType infer(Operand.Open parameter, SqlType wanted) {
    SqlType type = types[parameter.number() - 1];
    if (type == null) {
      type = wanted.kind().element() == TypeKind.NUMERIC ? wanted : SqlType.of(wanted.kind());
      types[parameter.number() - 1] = type;
    }
    return type;
  }

  /// The value as the client sent it.
  Operand sent(Operand.Open parameter) {
    return values.apply(parameter);
  }

  /// A parameter that nothing gave a type is text.
  public List<SqlType> types() {
    var all = new ArrayList<SqlType>();
    for (SqlType type : types) {
      all.add(type == null ? SqlType.TEXT : type);
    }
    return all;
  }
}
