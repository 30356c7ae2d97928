package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Name;

/// An aggregate of nothing but an enclosing query's columns belongs to that query. That shows only
/// when the subquery is bound, by which time the enclosing one has been grouped without it. So the
/// attempt fails, and that query claims the aggregate and starts again.
final class OuterAggregates {
  private record Stray(FunctionCall call, Namespace owner) {}

  private @Nullable Stray stray;

  /// The enclosing scope to which the call belongs; null if it is `scope`'s own.
  static @Nullable Scope owner(FunctionCall call, Scope scope) {
    var columns = new ArrayList<Name>();
    addColumns(call, columns);
    return scope.enclosingOwner(columns);
  }

  private static void addColumns(Expression expression, List<Name> columns) {
    if (expression instanceof ColumnName(Name name)) {
      columns.add(name);
    }
    expression.operands().forEach(operand -> addColumns(operand, columns));
  }

  /// The result of a call that its query has computed already.
  RexNode result(FunctionCall call, Scope scope) {
    Scope owner = owner(call, scope);
    if (owner == null) {
      return Aggregates.result(call, scope);
    }
    RexNode result = owner.correlated(call);
    if (result == null) {
      stray = new Stray(call, owner.namespace());
      throw Aggregates.misplaced(call, owner);
    }
    return result;
  }

  /// The aggregate for want of which the query with these columns has just failed, if it has.
  @Nullable FunctionCall claim(Namespace columns) {
    if (stray == null || !stray.owner().equals(columns)) {
      return null;
    }
    FunctionCall call = stray.call();
    stray = null;
    return call;
  }
}
