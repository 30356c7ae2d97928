package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.Exists;
import skein.sql.syntax.Expression.Quantified;
import skein.sql.syntax.Expression.Scalar;
import skein.sql.syntax.Expression.Subquery;

/// Binds the subqueries of an expression.
final class SubqueryBinder {
  private final Context context;
  private final ExpressionBinder expressions;

  SubqueryBinder(Context context, ExpressionBinder expressions) {
    this.context = context;
    this.expressions = expressions;
  }

  static boolean occursIn(Expression expression) {
    return expression instanceof Subquery
        || expression.operands().stream().anyMatch(SubqueryBinder::occursIn);
  }

  RexNode bind(Subquery subquery) {
    return bind(
        subquery,
        query ->
            switch (subquery) {
              case Exists _ -> Rex.exists(query.rows());
              case Quantified quantified -> quantified(quantified, query);
              case Scalar _ -> Rex.scalar(oneColumn(query, subquery));
              case Expression.ArrayQuery _ -> {
                context.noteUnrepeatable();
                yield ArrayBinder.ofRows(oneColumn(query, subquery));
              }
            });
  }

  /// Compares a row with the only row of a subquery, by making the test that subquery's result.
  RexNode compare(
      List<Operand> row, Scalar subquery, BiFunction<List<Operand>, List<Operand>, RexNode> test) {
    List<Operand> outer =
        row.stream()
            .map(
                field ->
                    field instanceof Operand.Typed(RexNode value, Position at)
                        ? new Operand.Typed(expressions.scope().seenFromSubquery(value), at)
                        : field)
            .toList();
    return bind(
        subquery,
        query -> {
          Draft draft = Draft.of(query.rows(), query.names(), subquery.at());
          return Rex.scalar(draft.project(List.of(test.apply(outer, draft.outputs()))));
        });
  }

  private RexNode bind(Subquery subquery, Function<BoundQuery, RexNode> use) {
    int volatileBefore = context.volatileCount();
    BoundQuery query =
        new QueryBinder(context, expressions.scope().inside()).bind(subquery.query());
    boolean isVolatile = context.volatileCount() > volatileBefore;
    RexNode value = use.apply(query);
    if (isVolatile) {
      context.markVolatile(value);
    }
    return value;
  }

  private static RelNode oneColumn(BoundQuery query, Subquery subquery) {
    if (query.names().size() != 1) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "subquery must return only one column")
          .at(subquery.at());
    }
    return query.rows();
  }

  private RexNode quantified(Quantified test, BoundQuery query) {
    List<Expression> fields = ConditionBinder.fields(test.operand());
    if (fields.size() != query.names().size()) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR,
              "subquery has too %s columns",
              fields.size() < query.names().size() ? "many" : "few")
          .at(test.at());
    }
    Draft draft = Draft.of(query.rows(), query.names(), test.at());
    Comparison comparison = test.comparison();
    var values = new ArrayList<RexNode>();
    var columns = new ArrayList<RexNode>();
    for (Expression field : fields) {
      // The optimizer may repeat the value when it turns the test into joins.
      List<Operand> pair =
          List.of(expressions.repeatable(field), draft.outputs().get(values.size()));
      List<RexNode> aligned = context.comparisons.align(pair, comparison, test.at());
      values.add(aligned.getFirst());
      columns.add(aligned.getLast());
    }
    RelNode rows = draft.project(columns);
    if (comparison == (test.isAll() ? Comparison.NOT_EQUAL : Comparison.EQUAL)) {
      RexNode in = Rex.in(values, rows);
      return test.isAll() ? Rex.not(in) : in;
    }
    if (values.size() > 1) {
      throw SqlError.unsupported("comparing a row with ANY or ALL, other than as IN").at(test.at());
    }
    return test.isAll()
        ? Rex.all(comparison, values.getFirst(), rows)
        : Rex.any(comparison, values.getFirst(), rows);
  }
}
