package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.plan.Expr.Comparison;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.Index;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;
import skein.sql.syntax.TypeName;

/// Builds subscripts, tests with ANY and ALL, and functions in FROM.
final class ArrayBuilder {
  private ArrayBuilder() {}

  /// A run of subscripts is one expression.
  static Expression subscript(SqlParser.SubscriptContext tree, ExpressionBuilder expressions) {
    var indexes = new ArrayList<SqlParser.ArrayIndexContext>();
    SqlParser.OperandContext rest = tree;
    while (rest instanceof SqlParser.SubscriptContext run) {
      indexes.add(run.arrayIndex());
      rest = run.operand();
    }
    return new Expression.Subscript(
        expressions.build(rest),
        indexes(indexes.reversed(), expressions),
        Tokens.at(indexes.getLast()));
  }

  static List<Index> indexes(
      List<SqlParser.ArrayIndexContext> trees, ExpressionBuilder expressions) {
    var indexes = new ArrayList<Index>();
    for (var tree : trees) {
      if (tree.low == null && tree.colon == null) {
        throw Tokens.syntaxError(tree.getStop());
      }
      indexes.add(
          new Index(
              expressions.optional(tree.low), expressions.optional(tree.high), tree.colon != null));
    }
    return indexes;
  }

  static FromItem functionRows(
      SqlParser.FunctionTableContext tree,
      FromItem.@Nullable Alias alias,
      ExpressionBuilder expressions) {
    var calls = new ArrayList<Expression.FunctionCall>();
    for (var call : tree.tableCall()) {
      List<Expression> arguments =
          call.soleSubquery() == null
              ? expressions.arguments(call.arguments())
              : expressions.sole(call.soleSubquery());
      calls.add(Expression.FunctionCall.of(Names.of(call.functionName()), arguments));
    }
    boolean hasOrdinality = tree.ORDINALITY() != null;
    var record = tree.recordAlias();
    if (record == null) {
      return new FromItem.FunctionRows(calls, hasOrdinality, alias, List.of());
    }
    var defining =
        new FromItem.Alias(
            record.identifier() == null ? calls.getFirst().name() : Names.of(record.identifier()),
            record.recordField().stream().map(field -> Names.of(field.identifier())).toList());
    List<TypeName> types =
        record.recordField().stream().map(field -> Names.type(field.type())).toList();
    return new FromItem.FunctionRows(calls, hasOrdinality, defining, types);
  }

  /// @param comparison what `operator` means, unless the engine declares it
  static Expression quantified(
      Expression value,
      String operator,
      @Nullable Comparison comparison,
      SqlParser.QuantifiedContext tree,
      Position at,
      QueryBuilder queries) {
    boolean isAll = tree.ALL() != null;
    if (tree.subquery() == null) {
      Expression array = queries.expressions().build(tree.expression());
      return new Expression.ForElements(value, operator, comparison, isAll, array, at);
    }
    Query query = queries.build(tree.subquery());
    if (comparison != null) {
      return new Expression.Quantified(value, comparison, isAll, query, at);
    }
    // It is `true = ANY (SELECT value operator candidate FROM query)`.
    Name candidate = Name.of("?candidate?", at);
    var test =
        new Expression.Operation(
            operator, List.of(value, new Expression.ColumnName(candidate)), at);
    var candidates =
        new FromItem.Derived(query, false, new FromItem.Alias(candidate, List.of(candidate)));
    Query tests = Query.Select.of(new Query.Output(test, null), List.of(candidates), at);
    return new Expression.Quantified(
        new Expression.BooleanLiteral(true, at), Comparison.EQUAL, isAll, tests, at);
  }
}
