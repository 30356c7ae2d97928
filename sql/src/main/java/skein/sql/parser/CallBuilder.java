package skein.sql.parser;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.NamedArgument;
import skein.sql.syntax.Expression.Row;
import skein.sql.syntax.Name;

/// Builds calls of functions and aggregates from their parse trees.
record CallBuilder(QueryBuilder queries, ExpressionBuilder expressions) {
  Expression call(SqlParser.CallContext tree) {
    SqlParser.CallSuffixContext suffix = tree.callSuffix();
    boolean isDistinct = tree.quantifier() != null && tree.quantifier().DISTINCT() != null;
    boolean isWithinGroup = suffix.orderBy() != null;
    if (isWithinGroup && (isDistinct || tree.orderBy() != null)) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR,
              "cannot use %s with WITHIN GROUP",
              isDistinct ? "DISTINCT" : "multiple ORDER BY clauses")
          .at(Tokens.at(suffix));
    }
    SqlParser.OrderByContext order = isWithinGroup ? suffix.orderBy() : tree.orderBy();
    Name name = Names.of(tree.functionName());
    List<Expression> arguments =
        tree.soleSubquery() != null
            ? expressions.sole(tree.soleSubquery())
            : expressions.arguments(tree.arguments());
    if (name.toString().equals("normalize")
        && arguments.size() == 2
        && arguments.getLast() instanceof Expression.ColumnName(Name form)) {
      arguments = List.of(arguments.getFirst(), normalForm(form.toString(), form.at()));
    }
    return new FunctionCall(
        name,
        arguments,
        tree.STAR() != null,
        isDistinct,
        order == null ? List.of() : queries.sortItems(order.sortItem()),
        isWithinGroup,
        expressions.optional(suffix.expression()),
        suffix.over() == null ? null : new WindowBuilder(queries).build(suffix.over()));
  }

  List<Expression> arguments(SqlParser.ArgumentsContext tree) {
    var arguments = new ArrayList<Expression>();
    var names = new HashSet<String>();
    for (SqlParser.ArgumentContext argument : tree.argument()) {
      Expression value = expressions.build(argument.expression());
      Position at = Tokens.at(argument);
      if (argument.identifier() != null) {
        String name = Names.text(argument.identifier());
        if (!names.add(name)) {
          throw SqlError.of(SqlState.SYNTAX_ERROR, "argument name \"%s\" used more than once", name)
              .at(at);
        }
        value = new NamedArgument(name, value, at);
      } else if (!names.isEmpty()) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "positional argument cannot follow named argument")
            .at(at);
      }
      arguments.add(value);
    }
    return arguments;
  }

  /// A normal form of Unicode is written as a keyword.
  static Expression normalForm(String word, Position at) {
    if (!List.of("nfc", "nfd", "nfkc", "nfkd").contains(word)) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "syntax error at or near \"%s\"", word).at(at);
    }
    return new Expression.StringLiteral(word, at);
  }

  static Expression overlaps(Expression left, Expression right, Position at) {
    var ends = new ArrayList<Expression>();
    for (Expression period : List.of(left, right)) {
      if (!(period instanceof Row row) || row.operands().size() != 2) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR, "each side of OVERLAPS must be a row of two values")
            .at(period.at());
      }
      ends.addAll(row.operands());
    }
    return FunctionCall.of("overlaps", ends, at);
  }
}
