package skein.sql.bind;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import skein.core.catalog.Column;
import skein.core.catalog.Routine;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Rex;
import skein.sql.command.Environment;
import skein.sql.syntax.Expression;

/// Binds expressions over the rows of one table, which need not be in the catalog.
public final class TableRows {
  private final Table table;
  private final Context context;
  private final Surroundings surroundings;
  private RelNode rows;

  public TableRows(Table table, Environment environment) {
    this.table = table;
    this.context = new Context(environment, Placeholders.unbound(0));
    this.surroundings = Surroundings.of(new Relations(environment));
    this.rows = context.algebra.scan(table);
  }

  /// The relation that the expressions so far read.
  public RelNode rows() {
    return rows;
  }

  public RexNode column(int columnId) {
    return Rex.input(rows, table.indexOf(columnId));
  }

  public RexNode check(Expression condition) {
    return bind(condition, "check constraint", binder -> binder.wholeCondition(condition));
  }

  /// The value as `column` would store it.
  public RexNode value(Expression value, Column column) {
    return bind(
        value,
        "transform expression",
        binder -> context.coercions.assign(binder.whole(value), column));
  }

  /// The calls of users' functions in the expressions so far.
  public Map<Expression.FunctionCall, Routine> calls() {
    return surroundings.relations().calls();
  }

  /// Whether an expression so far can give two rows different values though they are the same.
  public boolean isVolatile() {
    return context.volatileCount() > 0;
  }

  private RexNode bind(
      Expression expression, String clause, Function<ExpressionBinder, RexNode> bind) {
    if (SubqueryBinder.occursIn(expression)) {
      throw noSubquery(clause, expression);
    }
    var range =
        new Namespace.Range(
            table.name().name(),
            table.name().schema(),
            Namespace.slots(Lists.transform(table.columns(), Column::name)),
            List.of());
    ExpressionBinder binder = context.over(clause, surroundings, Namespace.of(range), rows, null);
    RexNode bound = bind.apply(binder);
    if (RexUtil.SubQueryFinder.find(bound) != null) {
      throw noSubquery(clause, expression).hint("A function that it calls holds a query.");
    }
    rows = binder.stage().input();
    return bound;
  }

  private static SqlError noSubquery(String clause, Expression expression) {
    return SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot use subquery in %s", clause)
        .at(expression.at());
  }
}
