package skein.sql.bind;

import org.jspecify.annotations.Nullable;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.Case;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.Conversion;
import skein.sql.syntax.Expression.Exists;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.Scalar;
import skein.sql.syntax.Expression.SessionValue;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Query;

/// Names result columns that have no alias, as PostgreSQL does.
final class OutputNames {
  private static final String NONE = "?column?";

  private OutputNames() {}

  static String of(Expression expression) {
    String name = firm(expression);
    if (name != null) {
      return name;
    }
    return switch (expression) {
      case Conversion conversion -> TypeNames.catalogName(conversion.type());
      case Case _ -> "case";
      default -> NONE;
    };
  }

  /// A name that lasts through a cast.
  private static @Nullable String firm(Expression expression) {
    return switch (expression) {
      case ColumnName column -> column.name().last();
      case FunctionCall call -> call.name().last();
      case SessionValue value -> value.name();
      case Conversion conversion -> firm(conversion.operand());
      case Case choice -> choice.otherwise() == null ? null : firm(choice.otherwise());
      case Exists _ -> "exists";
      case Expression.ArrayOf _, Expression.ArrayQuery _ -> "array";
      case Expression.Subscript subscript -> firm(subscript.operand());
      case Scalar scalar -> firstOf(scalar.query());
      default -> null;
    };
  }

  private static String firstOf(Query query) {
    return switch (query) {
      case Query.With with -> firstOf(with.body());
      case Query.Ordered ordered -> firstOf(ordered.body());
      case Query.SetOperation operation -> firstOf(operation.inputs().getFirst());
      case Query.Values _ -> "column1";
      case Modification _ -> NONE;
      case Query.Select select ->
          !select.items().isEmpty() && select.items().getFirst() instanceof Query.Output output
              ? of(output)
              : NONE;
    };
  }

  static String of(Query.Output output) {
    return output.alias() != null ? output.alias() : of(output.value());
  }
}
