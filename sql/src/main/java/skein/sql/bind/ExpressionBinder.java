package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.RowFunctions;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.bind.Operand.Typed;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.And;
import skein.sql.syntax.Expression.Between;
import skein.sql.syntax.Expression.BooleanLiteral;
import skein.sql.syntax.Expression.Case;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.Compare;
import skein.sql.syntax.Expression.Conversion;
import skein.sql.syntax.Expression.DefaultValue;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Expression.InList;
import skein.sql.syntax.Expression.Is;
import skein.sql.syntax.Expression.Not;
import skein.sql.syntax.Expression.NullLiteral;
import skein.sql.syntax.Expression.NumberLiteral;
import skein.sql.syntax.Expression.Operation;
import skein.sql.syntax.Expression.Or;
import skein.sql.syntax.Expression.Placeholder;
import skein.sql.syntax.Expression.Row;
import skein.sql.syntax.Expression.SessionValue;
import skein.sql.syntax.Expression.StringLiteral;
import skein.sql.syntax.Expression.Subquery;
import skein.sql.syntax.Expression.When;
import skein.sql.syntax.TypeName;

/// Binds the expressions of one clause.
final class ExpressionBinder {
  /// Bounds what nesting the constructs that repeat an operand can blow a short text up to.
  private static final int MAX_REPEATED_NODES = 10_000;

  private final Context context;
  private final Scope scope;
  private final Coercions coercions;
  private final ConditionBinder conditions;
  private final CallBinder calls;

  ExpressionBinder(Context context, Scope scope) {
    this.context = context;
    this.scope = scope;
    this.coercions = context.coercions;
    this.conditions = new ConditionBinder(context, this);
    this.calls = new CallBinder(context, this);
  }

  Scope scope() {
    return scope;
  }

  CallBinder calls() {
    return calls;
  }

  Stage stage() {
    return scope.stage();
  }

  /// A whole expression of the clause, which reads the stage.
  Operand whole(Expression expression) {
    return finish(bind(expression));
  }

  Operand finish(Operand operand) {
    return operand instanceof Typed(RexNode value, Position at)
        ? new Typed(scope.finish(value), at)
        : operand;
  }

  /// A whole expression that is the clause's condition.
  RexNode wholeCondition(Expression expression) {
    return scope.finish(condition(expression, scope.clause()));
  }

  /// The rows of the stage that meet the clause's condition.
  RelNode filter(Expression condition) {
    RexNode bound = wholeCondition(condition);
    return Algebra.filter(stage().input(), bound, stage().variables());
  }

  RexNode condition(Expression expression, String construct) {
    return coercions.argument(bind(expression), SqlType.BOOLEAN, construct);
  }

  List<Operand> bindAll(List<Expression> expressions) {
    var operands = new ArrayList<Operand>(expressions.size());
    for (Expression expression : expressions) {
      operands.add(bind(expression));
    }
    return operands;
  }

  Operand bind(Expression expression) {
    Position at = expression.at();
    return switch (expression) {
      case NumberLiteral number -> Numbers.literal(number.number(), number.isWhole(), at);
      case StringLiteral string -> new Operand.Quoted(string.text(), at);
      case NullLiteral _ -> new Operand.Null(at);
      case BooleanLiteral truth -> new Typed(truth.value() ? Rex.TRUE : Rex.FALSE, at);
      case Placeholder placeholder when scope.isInFunction() ->
          new Typed(scope.parameter(placeholder.number(), at), at);
      case Placeholder placeholder -> context.placeholders.use(placeholder.number(), at);
      case ColumnName column -> new Typed(scope.column(column.name()), at);
      case Operation operation -> new Typed(calls.operation(operation), at);
      case FunctionCall call -> new Typed(calls.function(call), at);
      case SessionValue value -> new Typed(calls.sessionValue(value), at);
      case Conversion conversion -> new Typed(conversion(conversion), at);
      case Case choice -> new Typed(choice(choice), at);
      case Compare compare -> new Typed(conditions.compare(compare), at);
      case And and -> new Typed(Rex.and(conditions.all(and.operands(), "AND")), at);
      case Or or -> new Typed(Rex.or(conditions.all(or.operands(), "OR")), at);
      case Not not -> new Typed(Rex.not(condition(not.operand(), "NOT")), at);
      case Is test -> new Typed(conditions.is(test), at);
      case Between between -> new Typed(conditions.between(between), at);
      case InList in -> new Typed(conditions.in(in), at);
      case Subquery subquery -> new Typed(new SubqueryBinder(context, this).bind(subquery), at);
      case Expression.NamedArgument named ->
          throw SqlError.of(
                  SqlState.UNDEFINED_FUNCTION,
                  "the function has no parameter named \"%s\"",
                  named.name())
              .at(at);
      case Expression.ArrayOf array ->
          new Typed(new ArrayBinder(context, this).construct(array, null), at);
      case Expression.Subscript subscript ->
          new Typed(new ArrayBinder(context, this).subscript(subscript), at);
      case Expression.ForElements test ->
          new Typed(new ElementTests(context, this, test).bind(), at);
      case Expression.WholeRow _ -> throw SqlError.unsupported("a whole row as a value").at(at);
      case Row _ -> throw SqlError.unsupported("a row as a value").at(at);
      case DefaultValue _ ->
          throw SqlError.of(SqlState.SYNTAX_ERROR, "DEFAULT is not allowed in this context").at(at);
    };
  }

  /// An operand that may be used more than once: what is volatile in it is computed beforehand.
  Operand repeatable(Expression expression) {
    int volatileBefore = context.volatileCount();
    Operand operand = bind(expression);
    if (!(operand instanceof Typed(RexNode value, Position at))) {
      return operand;
    }
    checkRepeatable(value, at);
    return context.volatileCount() == volatileBefore
        ? operand
        : new Typed(repeatable(value, at), at);
  }

  static void checkRepeatable(RexNode value, Position at) {
    if (value.nodeCount() > MAX_REPEATED_NODES) {
      throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "expression is too complex").at(at);
    }
  }

  RexNode repeatable(RexNode value, Position at) {
    var hoister =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return context.isVolatile(call) ? scope.once(call, at) : super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return context.isVolatile(subquery)
                ? scope.once(subquery, at)
                : super.visitSubQuery(subquery);
          }
        };
    return value.accept(hoister);
  }

  private RexNode conversion(Conversion conversion) {
    TypeName type = conversion.type();
    if (IntervalCast.isTo(type)) {
      return new IntervalCast(this, type).of(bind(conversion.operand()));
    }
    if (conversion.operand() instanceof Expression.ArrayOf array && type.isArray()) {
      return new ArrayBinder(context, this).construct(array, TypeNames.resolve(type));
    }
    TypeKind kind = TypeNames.kind(type.name());
    boolean isText = kind != null && kind.isText() && !type.isArray();
    Expression operand = conversion.operand();
    return cast(isText ? bindRowAsText(operand) : bind(operand), TypeNames.resolve(type));
  }

  /// A row becomes its text, such as `(1,"a b")`. Any other value stays as it is.
  private Operand bindRowAsText(Expression value) {
    if (value instanceof Row row) {
      return new Typed(
          rowText(row.operands().stream().map(this::bindRowAsText).map(coercions::settle).toList()),
          value.at());
    }
    WholeRow row = WholeRow.of(value, scope);
    return row == null ? bind(value) : new Typed(row.ifPresent(rowText(row.values())), value.at());
  }

  static RexNode rowText(List<RexNode> fields) {
    return Rex.call(FunctionCatalog.overload(RowFunctions.TEXT), fields, SqlType.TEXT);
  }

  /// A cast to a bare `numeric` keeps the scale that the value has.
  RexNode cast(Operand operand, SqlType target) {
    if (!target.element().equals(SqlType.NUMERIC)) {
      return coercions.explicitly(operand, target);
    }
    Operand typed = coercions.assume(operand, target.kind());
    return coercions.explicitly(typed, Coercions.typeAs(typed, target.kind()));
  }

  private RexNode choice(Case choice) {
    Operand subject =
        choice.subject() == null
            ? null
            : coercions.assume(repeatable(choice.subject()), TypeKind.TEXT);
    var tests = new ArrayList<RexNode>();
    var results = new ArrayList<Operand>();
    for (When when : choice.whens()) {
      Expression test = when.condition();
      tests.add(
          subject == null
              ? condition(test, "CASE/WHEN")
              : context.comparisons.compare(Comparison.EQUAL, subject, bind(test), test.at()));
      results.add(bind(when.result()));
    }
    results.add(
        choice.otherwise() == null ? new Operand.Null(choice.at()) : bind(choice.otherwise()));
    return firstTrue(tests, coercions.unify(results, "CASE"));
  }

  /// @param results one for each test, and then one for when none is true
  static RexNode firstTrue(List<RexNode> tests, List<RexNode> results) {
    var operands = new ArrayList<RexNode>();
    for (int index = 0; index < tests.size(); index++) {
      operands.add(tests.get(index));
      operands.add(results.get(index));
    }
    operands.add(results.getLast());
    return tests.isEmpty() ? results.getLast() : Rex.caseWhen(operands);
  }
}
