package skein.engine.function;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.decimal.Decimals;

/// One signature of a function, an operator or a cast.
///
/// @param id what a plan calls it by, such as `+(date,integer)`
/// @param parameters null stands for a parameter that takes any type
/// @param isVariadic whether the last parameter stands for one or more arguments
/// @param result for a set-returning function bytea, a [skein.core.value.PackedList] of its values
/// @param signature null unless a [SqlFunction] declares it
public record Overload(
    String id,
    String name,
    Notation notation,
    List<@Nullable TypeKind> parameters,
    boolean isVariadic,
    TypeKind result,
    TypeRule rule,
    Volatility volatility,
    Failure failure,
    String doc,
    Implementation implementation,
    @Nullable Signature signature)
    implements Candidate {

  /// The types of one call.
  ///
  /// @param argumentTypes what the caller must cast each argument to
  public record Binding(List<SqlType> argumentTypes, SqlType resultType) {}

  /// Whether it is one of the overloads that `anyarray` or `anyelement` stands for.
  public boolean isPolymorphic() {
    return signature != null && signature.isPolymorphic();
  }

  /// The columns of a set-returning function; empty for any other.
  public List<Signature.SetColumn> setColumns() {
    return signature == null ? List.of() : signature.columns();
  }

  /// The types of the [#setColumns] in a call with the given [Binding#argumentTypes].
  public List<SqlType> setTypes(List<SqlType> arguments) {
    return setColumns().stream()
        .map(column -> Signature.type(column.type(), elementType(arguments)))
        .toList();
  }

  /// What `anyelement` stands for in a call: a type that holds the elements of all such arguments.
  private @Nullable SqlType elementType(List<SqlType> arguments) {
    SqlType common = null;
    for (int index = 0; signature != null && index < arguments.size(); index++) {
      if (Signature.isPolymorphic(signature.parameter(index))) {
        SqlType element = arguments.get(index).element();
        common = common == null ? element : FunctionCatalog.widest(common, element);
      }
    }
    return common;
  }

  public boolean accepts(int argumentCount) {
    return isVariadic ? argumentCount >= parameters.size() : argumentCount == parameters.size();
  }

  @Override
  public @Nullable TypeKind parameter(int argument) {
    return parameters.get(isVariadic ? Math.min(argument, parameters.size() - 1) : argument);
  }

  /// Works out precisions and scales for a call of a function or operator.
  ///
  /// @param arguments their types as written, each of which casts implicitly to its parameter
  /// @param constants for each argument, its value if that is a constant other than NULL
  public Binding bind(List<SqlType> arguments, List<@Nullable Datum> constants) {
    var converted = new ArrayList<SqlType>();
    for (SqlType argument : arguments) {
      TypeKind wanted = parameter(converted.size());
      converted.add(wanted == null ? argument : FunctionCatalog.convertedType(argument, wanted));
    }
    SqlType element = elementType(converted);
    if (element != null && signature != null) {
      for (int index = 0; index < converted.size(); index++) {
        converted.set(index, Signature.type(signature.parameter(index), element));
      }
      return new Binding(
          List.copyOf(converted),
          setColumns().isEmpty() ? Signature.type(signature.result(), element) : SqlType.BYTEA);
    }
    List<SqlType> types = rule.argumentTypes(converted);
    return new Binding(List.copyOf(types), rule.resultType(result, types, constants));
  }

  /// Whether a call can raise an error for some rows and not for others.
  ///
  /// @param isConstant whether the argument at an index is the same for all rows
  public boolean canFail(List<SqlType> arguments, IntPredicate isConstant, SqlType resultType) {
    if (notation == Notation.CAST && CastBounds.alwaysFits(arguments.getFirst(), resultType)) {
      return false;
    }
    return switch (failure) {
      case NEVER -> false;
      case PAST_MAX_DIGITS -> Decimals.digits(resultType) == SqlType.MAX_NUMERIC_DIGITS;
      case ON_BAD_UNIT -> !isConstant.test(0);
      case ON_BAD_PATTERN -> !IntStream.range(1, arguments.size()).allMatch(isConstant);
      case SOMETIMES -> true;
    };
  }

  /// A call as EXPLAIN shows it, given the text of its arguments.
  public String print(List<String> arguments, SqlType resultType) {
    return switch (notation) {
      case FUNCTION -> name + "(" + String.join(", ", arguments) + ")";
      case PREFIX -> "(" + name + " " + arguments.getFirst() + ")";
      case INFIX -> "(" + arguments.get(0) + " " + spelling() + " " + arguments.get(1) + ")";
      case CAST -> arguments.getFirst() + "::" + resultType;
    };
  }

  /// The name as people usually write it.
  String spelling() {
    return switch (name) {
      case "~~" -> "LIKE";
      case "~~*" -> "ILIKE";
      case "!~~" -> "NOT LIKE";
      case "!~~*" -> "NOT ILIKE";
      default -> name;
    };
  }
}
