package skein.sql.bind;

import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Materialization;
import skein.core.catalog.References;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.value.Datum;
import skein.sql.algebra.Writes;
import skein.sql.command.Environment;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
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

  /// A whole statement, which may write and lock rows.
  public BoundProgram program(Query statement) {
    Surroundings visible = surroundings;
    Query body = statement;
    if (statement instanceof Query.With with) {
      visible = WithClause.bindOutermost(with, context, surroundings);
      body = with.body();
    }
    if (body instanceof Modification write) {
      BoundQuery written = new ModificationBinder(context, visible).bind(write);
      return context.effects.program(
          written.fields(),
          written.names().isEmpty() ? Writes.count(written.rows()) : written.rows());
    }
    BoundQuery query = new QueryBinder(context, visible).bind(body);
    if (query.names().isEmpty()) {
      throw SqlError.unsupported("a result without columns");
    }
    return context.effects.program(query.fields(), query.rows());
  }

  /// The query of a view that is being defined, which must only read.
  public BoundProgram query(Query query) {
    context.readsNoRows = true;
    return reading(query, surroundings);
  }

  /// The query of a materialized view that is to be filled.
  public BoundProgram stored(Materialization source) {
    return reading(
        StoredText.query(source.sql()),
        Surroundings.of(surroundings.relations().within(source.references())));
  }

  private BoundProgram reading(Query query, Surroundings visible) {
    BoundQuery bound = new QueryBinder(context, visible).bind(query);
    BoundProgram program = context.effects.program(bound.fields(), bound.rows());
    if (!program.onlyReads()) {
      throw SqlError.unsupported("locking rows in a view");
    }
    return program;
  }

  /// What the queries so far have named, not counting what is inside views and functions.
  public References references() {
    return surroundings.relations().references();
  }

  public LoadBinder loads() {
    return new LoadBinder(context, surroundings);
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
