package skein.sql.parser;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.plan.Expr.Comparison;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.And;
import skein.sql.syntax.Expression.Between;
import skein.sql.syntax.Expression.BooleanLiteral;
import skein.sql.syntax.Expression.Case;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.Compare;
import skein.sql.syntax.Expression.Conversion;
import skein.sql.syntax.Expression.DefaultValue;
import skein.sql.syntax.Expression.Exists;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.InList;
import skein.sql.syntax.Expression.Is;
import skein.sql.syntax.Expression.Not;
import skein.sql.syntax.Expression.NullLiteral;
import skein.sql.syntax.Expression.NumberLiteral;
import skein.sql.syntax.Expression.Operation;
import skein.sql.syntax.Expression.Or;
import skein.sql.syntax.Expression.Placeholder;
import skein.sql.syntax.Expression.Quantified;
import skein.sql.syntax.Expression.Row;
import skein.sql.syntax.Expression.Scalar;
import skein.sql.syntax.Expression.SessionValue;
import skein.sql.syntax.Expression.StringLiteral;
import skein.sql.syntax.Expression.When;
import skein.sql.syntax.TypeName;

/// Builds expressions from their parse trees.
final class ExpressionBuilder extends SqlBaseVisitor<Expression> {
  private final QueryBuilder queries;
  private final Nesting nesting;

  ExpressionBuilder(QueryBuilder queries, Nesting nesting) {
    this.queries = queries;
    this.nesting = nesting;
  }

  Expression build(ParserRuleContext tree) {
    if (tree instanceof SqlParser.PredicatedContext plain && plain.getChildCount() == 1) {
      return build(plain.operand());
    }
    nesting.enter(Tokens.at(tree));
    Expression expression = tree.accept(this);
    nesting.leave();
    return expression;
  }

  @Nullable Expression optional(@Nullable ParserRuleContext tree) {
    return tree == null ? null : build(tree);
  }

  List<Expression> list(SqlParser.@Nullable ExpressionsContext list) {
    return list == null ? List.of() : all(list.expression());
  }

  private List<Expression> all(List<? extends ParserRuleContext> trees) {
    var expressions = new ArrayList<Expression>(trees.size());
    for (ParserRuleContext tree : trees) {
      expressions.add(build(tree));
    }
    return expressions;
  }

  List<Expression> arguments(SqlParser.@Nullable ArgumentsContext arguments) {
    return arguments == null ? List.of() : new CallBuilder(queries, this).arguments(arguments);
  }

  List<Expression> sole(SqlParser.SoleSubqueryContext sole) {
    return List.of(new Scalar(queries.build(sole.subquery()), Tokens.at(sole.subquery())));
  }

  private static Expression negatedIf(boolean isNegated, Expression condition) {
    return isNegated ? new Not(condition, condition.at()) : condition;
  }

  // Conditions

  @Override
  public Expression visitPredicated(SqlParser.PredicatedContext tree) {
    Expression operand = build(tree.operand());
    Position at = Tokens.at(tree.predicate());
    return switch (tree.predicate()) {
      case SqlParser.BetweenContext between ->
          negatedIf(
              between.NOT() != null,
              new Between(
                  operand,
                  build(between.low),
                  build(between.high),
                  between.SYMMETRIC() != null,
                  at));
      case SqlParser.InContext in ->
          negatedIf(
              in.NOT() != null,
              in.subquery() == null
                  ? new InList(operand, list(in.expressions()), at)
                  : new Quantified(
                      operand, Comparison.EQUAL, false, queries.build(in.subquery()), at));
      case SqlParser.LikeContext like -> like(operand, like, at);
      case SqlParser.OverlapsContext other ->
          CallBuilder.overlaps(operand, build(other.operand()), at);
      default -> throw Tokens.syntaxError(tree.predicate().getStart());
    };
  }

  private Expression like(Expression operand, SqlParser.LikeContext like, Position at) {
    List<Expression> pattern = all(like.operand());
    String negation = like.NOT() != null ? "!" : "";
    String operator = like.ILIKE() != null ? "~~*" : "~~";
    if (like.quantified() != null) {
      if (like.SIMILAR() != null) {
        throw Tokens.syntaxError(like.quantified().getStart());
      }
      return ArrayBuilder.quantified(
          operand, negation + operator, null, like.quantified(), at, queries);
    }
    if (like.SIMILAR() != null) {
      Expression regex = FunctionCall.of("similar_to_escape", pattern, at);
      return new Operation(negation + "~", List.of(operand, regex), at);
    }
    Expression escaped =
        like.escape == null ? pattern.getFirst() : FunctionCall.of("like_escape", pattern, at);
    return new Operation(negation + operator, List.of(operand, escaped), at);
  }

  @Override
  public Expression visitComparison(SqlParser.ComparisonContext tree) {
    if (tree.expression(0) instanceof SqlParser.ComparisonContext) {
      throw Tokens.syntaxError(tree.comparator().getStart());
    }
    return new Compare(
        comparison(tree.comparator()),
        build(tree.expression(0)),
        build(tree.expression(1)),
        Tokens.at(tree.comparator()));
  }

  @Override
  public Expression visitQuantifiedComparison(SqlParser.QuantifiedComparisonContext tree) {
    return ArrayBuilder.quantified(
        build(tree.expression()),
        tree.comparator().getText(),
        comparison(tree.comparator()),
        tree.quantified(),
        Tokens.at(tree.comparator()),
        queries);
  }

  @Override
  public Expression visitQuantifiedInfix(SqlParser.QuantifiedInfixContext tree) {
    return ArrayBuilder.quantified(
        build(tree.operand()),
        tree.operator.getText(),
        null,
        tree.quantified(),
        Tokens.at(tree.operator),
        queries);
  }

  private static Comparison comparison(SqlParser.ComparatorContext comparator) {
    return switch (comparator.getStart().getText()) {
      case "=" -> Comparison.EQUAL;
      case "<" -> Comparison.LESS;
      case "<=" -> Comparison.LESS_OR_EQUAL;
      case ">" -> Comparison.GREATER;
      case ">=" -> Comparison.GREATER_OR_EQUAL;
      default -> Comparison.NOT_EQUAL;
    };
  }

  @Override
  public Expression visitDistinctTest(SqlParser.DistinctTestContext tree) {
    Position at = Tokens.at(tree.IS().getSymbol());
    return negatedIf(
        tree.NOT() == null,
        new Compare(Comparison.NOT_DISTINCT, build(tree.expression()), build(tree.operand()), at));
  }

  @Override
  public Expression visitValueTest(SqlParser.ValueTestContext tree) {
    Is.State state =
        switch (tree.test.getType()) {
          case SqlParser.TRUE -> Is.State.TRUE;
          case SqlParser.FALSE -> Is.State.FALSE;
          case SqlParser.UNKNOWN -> Is.State.UNKNOWN;
          default -> Is.State.NULL;
        };
    boolean isNegated = tree.NOT() != null || tree.NOTNULL() != null;
    return new Is(build(tree.expression()), state, isNegated, Tokens.at(tree.test));
  }

  @Override
  public Expression visitNormalizedTest(SqlParser.NormalizedTestContext tree) {
    Position at = Tokens.at(tree.IS().getSymbol());
    Expression form =
        CallBuilder.normalForm(tree.IDENTIFIER() == null ? "nfc" : tree.IDENTIFIER().getText(), at);
    return negatedIf(
        tree.NOT() != null,
        FunctionCall.of("is_normalized", List.of(build(tree.expression()), form), at));
  }

  @Override
  public Expression visitNegation(SqlParser.NegationContext tree) {
    return new Not(build(tree.expression()), Tokens.at(tree));
  }

  /// A run of one operator is a tree that leans left, and is walked without recursion.
  @Override
  public Expression visitLogical(SqlParser.LogicalContext tree) {
    int operator = tree.operator.getType();
    var trees = new ArrayList<ParserRuleContext>();
    SqlParser.ExpressionContext rest = tree;
    while (rest instanceof SqlParser.LogicalContext run && run.operator.getType() == operator) {
      trees.add(run.expression(1));
      rest = run.expression(0);
    }
    trees.add(rest);
    List<Expression> operands = all(trees.reversed());
    Position at = Tokens.at(tree);
    return operator == SqlParser.AND ? new And(operands, at) : new Or(operands, at);
  }

  @Override
  public Expression visitExists(SqlParser.ExistsContext tree) {
    return new Exists(queries.build(tree.subquery()), Tokens.at(tree));
  }

  // Values

  @Override
  public Expression visitNumber(SqlParser.NumberContext tree) {
    Token token = tree.getStart();
    return new NumberLiteral(
        VaryingToken.read(token, Literals::number),
        token.getType() == SqlParser.INTEGER,
        Tokens.at(token));
  }

  @Override
  public Expression visitText(SqlParser.TextContext tree) {
    return text(tree.string());
  }

  private static Expression text(SqlParser.StringContext string) {
    return new StringLiteral(
        VaryingToken.read(string.getStart(), Literals::string), Tokens.at(string));
  }

  @Override
  public Expression visitKeywordValue(SqlParser.KeywordValueContext tree) {
    Position at = Tokens.at(tree);
    return switch (tree.value.getType()) {
      case SqlParser.NULL -> new NullLiteral(at);
      case SqlParser.DEFAULT -> new DefaultValue(at);
      default -> new BooleanLiteral(tree.value.getType() == SqlParser.TRUE, at);
    };
  }

  @Override
  public Expression visitParameter(SqlParser.ParameterContext tree) {
    return new Placeholder(Integer.parseInt(tree.getStart().getText()), Tokens.at(tree));
  }

  @Override
  public Expression visitTypedLiteral(SqlParser.TypedLiteralContext tree) {
    TypeName type = Names.type(tree.scalarType(), tree.intervalFields());
    // Unlike a cast to char, a literal of it has no length of 1 by default.
    if (type.modifiers().isEmpty() && List.of("char", "character").contains(type.name())) {
      type = new TypeName("bpchar", List.of(), type.fields(), type.at());
    }
    return new Conversion(text(tree.string()), type, Tokens.at(tree));
  }

  @Override
  public Expression visitColumn(SqlParser.ColumnContext tree) {
    return new ColumnName(Names.of(tree.qualifiedName()));
  }

  @Override
  public Expression visitSessionValue(SqlParser.SessionValueContext tree) {
    List<Integer> modifiers =
        tree.INTEGER() == null ? List.of() : List.of(Literals.integer(tree.INTEGER().getSymbol()));
    return new SessionValue(tree.name.getText(), modifiers, Tokens.at(tree));
  }

  @Override
  public Expression visitParenthesized(SqlParser.ParenthesizedContext tree) {
    List<Expression> values = list(tree.expressions());
    return values.size() == 1 ? values.getFirst() : new Row(values, Tokens.at(tree));
  }

  @Override
  public Expression visitRow(SqlParser.RowContext tree) {
    return new Row(
        tree.soleSubquery() != null ? sole(tree.soleSubquery()) : list(tree.expressions()),
        Tokens.at(tree));
  }

  @Override
  public Expression visitScalarSubquery(SqlParser.ScalarSubqueryContext tree) {
    return new Scalar(queries.build(tree.subquery()), Tokens.at(tree));
  }

  @Override
  public Expression visitCase(SqlParser.CaseContext tree) {
    var whens = new ArrayList<When>();
    for (var when : tree.when()) {
      whens.add(new When(build(when.condition), build(when.result)));
    }
    return new Case(optional(tree.subject), whens, optional(tree.otherwise), Tokens.at(tree));
  }

  @Override
  public Expression visitCast(SqlParser.CastContext tree) {
    return new Conversion(build(tree.expression()), Names.type(tree.type()), Tokens.at(tree));
  }

  @Override
  public Expression visitPostfixCast(SqlParser.PostfixCastContext tree) {
    return new Conversion(build(tree.operand()), Names.type(tree.type()), Tokens.at(tree.type()));
  }

  @Override
  public Expression visitCollate(SqlParser.CollateContext tree) {
    Names.checkCollation(tree.qualifiedName());
    return build(tree.operand());
  }

  @Override
  public Expression visitWholeRow(SqlParser.WholeRowContext tree) {
    return new Expression.WholeRow(Names.of(tree.qualifiedName()));
  }

  @Override
  public Expression visitArray(SqlParser.ArrayContext tree) {
    return new Expression.ArrayOf(list(tree.expressions()), Tokens.at(tree));
  }

  @Override
  public Expression visitArrayQuery(SqlParser.ArrayQueryContext tree) {
    return new Expression.ArrayQuery(queries.build(tree.subquery()), Tokens.at(tree));
  }

  @Override
  public Expression visitSubscript(SqlParser.SubscriptContext tree) {
    return ArrayBuilder.subscript(tree, this);
  }

  // Operators and functions

  @Override
  public Expression visitPrefix(SqlParser.PrefixContext tree) {
    String operator = tree.operator.getText();
    Expression operand = build(tree.operand());
    // The sign is part of the number, so that the least integer is an integer.
    if (operator.equals("-") && operand instanceof NumberLiteral number) {
      return new NumberLiteral(
          number.number().map(BigDecimal::negate), number.isWhole(), Tokens.at(tree));
    }
    return new Operation(operator, List.of(operand), Tokens.at(tree));
  }

  @Override
  public Expression visitInfix(SqlParser.InfixContext tree) {
    return new Operation(tree.operator.getText(), all(tree.operand()), Tokens.at(tree.operator));
  }

  @Override
  public Expression visitCall(SqlParser.CallContext tree) {
    return new CallBuilder(queries, this).call(tree);
  }

  @Override
  public Expression visitAtTimeZone(SqlParser.AtTimeZoneContext tree) {
    return FunctionCall.of(
        "timezone", all(tree.operand()).reversed(), Tokens.at(tree.AT().getSymbol()));
  }

  @Override
  public Expression visitExtract(SqlParser.ExtractContext tree) {
    Expression unit =
        tree.string() != null
            ? text(tree.string())
            : new StringLiteral(Names.text(tree.identifier()), Tokens.at(tree.identifier()));
    return FunctionCall.of("extract", List.of(unit, build(tree.expression())), Tokens.at(tree));
  }

  @Override
  public Expression visitPosition(SqlParser.PositionContext tree) {
    return FunctionCall.of("position", all(tree.operand()).reversed(), Tokens.at(tree));
  }

  @Override
  public Expression visitSubstring(SqlParser.SubstringContext tree) {
    var range = tree.substringRange();
    Position at = Tokens.at(tree);
    var arguments = new ArrayList<>(List.of(build(tree.expression())));
    if (range.SIMILAR() != null) {
      arguments.add(FunctionCall.of("similar_to_escape", all(range.operand()), at));
      return FunctionCall.of("substring", arguments, at);
    }
    arguments.add(
        range.from != null ? build(range.from) : new NumberLiteral(BigDecimal.ONE, true, at));
    if (range.count != null) {
      arguments.add(build(range.count));
    }
    return FunctionCall.of("substring", arguments, at);
  }

  @Override
  public Expression visitOverlay(SqlParser.OverlayContext tree) {
    return FunctionCall.of("overlay", all(tree.expression()), Tokens.at(tree));
  }

  @Override
  public Expression visitTrim(SqlParser.TrimContext tree) {
    String name = tree.LEADING() != null ? "ltrim" : tree.TRAILING() != null ? "rtrim" : "btrim";
    List<Expression> arguments =
        tree.soleSubquery() != null
            ? sole(tree.soleSubquery())
            : Stream.concat(list(tree.from).stream(), list(tree.first).stream()).toList();
    return FunctionCall.of(name, arguments, Tokens.at(tree));
  }
}
