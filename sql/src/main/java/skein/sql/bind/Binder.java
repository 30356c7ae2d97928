package skein.sql.bind;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.value.Datum;
import skein.sql.command.Environment;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;

/// Binds the queries and expressions of one statement.
public final class Binder {
  private final Context context;
  private final Surroundings surroundings;

  public Binder(Environment environment, Placeholders placeholders) {
    this.context = new Context(environment, placeholders);
    this.surroundings = Surroundings.of(new Relations(environment));
  }

  /// For a statement that takes no parameters.
  public Binder(Environment environment) {
    this(environment, Placeholders.unbound(0));
  }

  public BoundQuery query(Query query) {
    return new QueryBinder(context, surroundings).bind(query);
  }

  /// The ids of the relations that the queries so far have named, not counting those inside views.
  public List<Long> dependencies() {
    return surroundings.relations().found();
  }

  public WriteBinder writes() {
    return new WriteBinder(context, surroundings);
  }

  /// The value of an expression, in its own type.
  ///
  /// @param clause names the place in errors
  public Expr.Constant constant(Expression expression, String clause) {
    Operand operand = context.alone(clause, surroundings).whole(expression);
    return context.evaluate(context.coercions.settle(operand), clause, expression.at());
  }

  /// The value of an expression, as `column` would store it.
  public @Nullable Datum constant(Expression expression, Column column, String clause) {
    Operand operand = context.alone(clause, surroundings).whole(expression);
    return context
        .evaluate(context.coercions.assign(operand, column), clause, expression.at())
        .value();
  }

  /// Checks that an expression can be the default of `column`.
  public void checkDefault(Expression expression, Column column) {
    if (SubqueryBinder.occursIn(expression)) {
      throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot use subquery in DEFAULT expression")
          .at(expression.at());
    }
    context.coercions.assign(context.alone("DEFAULT", surroundings).whole(expression), column);
  }
}
