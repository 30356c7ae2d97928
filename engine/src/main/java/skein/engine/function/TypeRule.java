package skein.engine.function;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;

/// How the precision and scale of a result follow from the arguments.
public enum TypeRule {
  /// The declared type, without a precision.
  DECLARED,
  /// The type of the first argument.
  SAME,
  /// The arguments are first brought to the larger of their scales, which the result has too.
  SUM,
  /// As [#SUM], with as many digits as a numeric can have.
  MULTIPLE,
  /// The scales add up, as far as digits remain for the whole part.
  PRODUCT,
  /// At least [SqlType#FREE_SCALE].
  QUOTIENT,
  /// The scale is the second argument, or 0 without one.
  ROUNDED,
  /// The scale is 0.
  WHOLE,
  /// The scale suits the date or time field that the first argument names.
  EXTRACTED;

  /// The types that the arguments must be cast to, given that they have the right kinds.
  List<SqlType> argumentTypes(List<SqlType> arguments) {
    if (this != SUM && this != MULTIPLE) {
      return arguments;
    }
    int scale = NumericTypes.common(arguments.get(0), arguments.get(1)).scale();
    return arguments.stream().map(type -> NumericTypes.withScale(type, scale)).toList();
  }

  SqlType resultType(TypeKind declared, List<SqlType> arguments, List<@Nullable Datum> constants) {
    return switch (this) {
      case DECLARED -> SqlType.of(declared);
      case SAME -> arguments.getFirst();
      case SUM -> NumericTypes.sum(arguments.get(0), arguments.get(1));
      case MULTIPLE ->
          arguments.contains(SqlType.NUMERIC)
              ? SqlType.NUMERIC
              : SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, arguments.getFirst().scale());
      case PRODUCT -> NumericTypes.product(arguments.get(0), arguments.get(1));
      case QUOTIENT -> NumericTypes.quotient(arguments.get(0), arguments.get(1));
      case ROUNDED -> {
        Datum digits = arguments.size() == 1 ? Datum.of(0) : constants.get(1);
        yield digits == null
            ? NumericTypes.withCarry(arguments.getFirst())
            : NumericTypes.rounded(arguments.getFirst(), digits.asLong());
      }
      case WHOLE -> SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, 0);
      case EXTRACTED -> {
        Datum unit = constants.getFirst();
        yield unit == null
            ? SqlType.NUMERIC
            : NumericTypes.extracted(unit.toString(), arguments.get(1).kind());
      }
    };
  }
}
