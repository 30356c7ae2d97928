package skein.sql.varying;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.value.Datum;

/// The values of one execution of a statement.
public interface Execution {
  <T> T get(Varying<T> value);

  default <T> List<@Nullable T> getAll(List<@Nullable Varying<T>> values) {
    var all = new ArrayList<@Nullable T>(values.size());
    values.forEach(value -> all.add(value == null ? null : get(value)));
    return all;
  }

  /// The value that a constant of the plan has: its own, unless it is a [Trace#standIn].
  Datum resolve(Datum constant);

  default List<Datum> resolve(List<Datum> constants) {
    var resolved = new ArrayList<Datum>(constants.size());
    for (Datum constant : constants) {
      resolved.add(resolve(constant));
    }
    return resolved;
  }

  default @Nullable Datum resolveOrNull(@Nullable Datum constant) {
    return constant == null ? null : resolve(constant);
  }

  default List<@Nullable Datum> resolveRow(List<? extends @Nullable Datum> row) {
    var resolved = new ArrayList<@Nullable Datum>(row.size());
    for (Datum constant : row) {
      resolved.add(resolveOrNull(constant));
    }
    return resolved;
  }

  /// The expression with all its constants resolved.
  default Expr bind(Expr expression) {
    return switch (expression) {
      case Expr.Input _ -> expression;
      case Expr.Constant(var value, var type) -> new Expr.Constant(resolveOrNull(value), type);
      case Expr.In(var operand, var values) -> new Expr.In(bind(operand), resolve(values));
      default -> Exprs.withOperands(expression, bind(expression.operands()));
    };
  }

  default List<Expr> bind(List<Expr> expressions) {
    var bound = new ArrayList<Expr>(expressions.size());
    for (Expr expression : expressions) {
      bound.add(bind(expression));
    }
    return bound;
  }
}
