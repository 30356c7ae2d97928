package skein.sql.bind;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexVisitorImpl;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.sql.algebra.Aggregation;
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

  /// Refuses an aggregate that belongs to an enclosing query only by the columns that its
  /// subqueries read, which [#owner] cannot see.
  static void checkIsOwn(Aggregation aggregation, Stage input) {
    var values = new ArrayList<>(aggregation.arguments());
    Stream.ofNullable(aggregation.filter()).forEach(values::add);
    var variables = new HashSet<CorrelationId>();
    new RexVisitorImpl<Void>(true) {
      @Override
      public Void visitSubQuery(RexSubQuery subquery) {
        variables.addAll(RelOptUtil.getVariablesUsed(subquery.rel));
        return super.visitSubQuery(subquery);
      }
    }.visitEach(values);
    if (!variables.isEmpty()
        && Collections.disjoint(variables, input.variables())
        && RelOptUtil.InputFinder.bits(values, null).isEmpty()) {
      throw SqlError.unsupported("an aggregate of a subquery that reads only an outer query's row");
    }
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
