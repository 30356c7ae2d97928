package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.Between;
import skein.sql.syntax.Expression.Compare;
import skein.sql.syntax.Expression.InList;
import skein.sql.syntax.Expression.Is;
import skein.sql.syntax.Expression.Row;
import skein.sql.syntax.Expression.Scalar;

/// Binds comparisons and tests, of values and of rows.
final class ConditionBinder {
  private final Context context;
  private final Coercions coercions;
  private final Comparisons comparisons;
  private final ExpressionBinder expressions;

  ConditionBinder(Context context, ExpressionBinder expressions) {
    this.context = context;
    this.coercions = context.coercions;
    this.comparisons = context.comparisons;
    this.expressions = expressions;
  }

  /// The fields of a row; any other value is a row of one.
  static List<Expression> fields(Expression value) {
    return value instanceof Row row ? row.operands() : List.of(value);
  }

  List<RexNode> all(List<Expression> conditions, String connective) {
    var bound = new ArrayList<RexNode>();
    for (Expression condition : conditions) {
      bound.add(expressions.condition(condition, connective));
    }
    return bound;
  }

  RexNode compare(Compare compare) {
    WholeRow left = WholeRow.of(compare.left(), expressions.scope());
    WholeRow right = WholeRow.of(compare.right(), expressions.scope());
    if (left != null && right != null) {
      return compareWholeRows(compare.comparison(), left, right, compare.at());
    }
    if (compare.left() instanceof Row || compare.right() instanceof Row) {
      return compareRows(
          compare.comparison(), repeatable(compare.left()), compare.right(), compare.at());
    }
    return comparisons.compare(
        compare.comparison(),
        expressions.bind(compare.left()),
        expressions.bind(compare.right()),
        compare.at());
  }

  /// Unlike in rows that are written out, two NULL fields are equal here.
  private RexNode compareWholeRows(
      Comparison comparison, WholeRow left, WholeRow right, Position at) {
    List<Operand> leftFields = typed(left.values(), at);
    List<Operand> rightFields = typed(right.values(), at);
    if (leftFields.size() != rightFields.size()) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "cannot compare record types with different numbers of columns")
          .at(at);
    }
    RexNode same = compareFields(Comparison.NOT_DISTINCT, leftFields, rightFields, at);
    return switch (comparison) {
      case EQUAL -> left.ifPresent(right.ifPresent(same));
      case NOT_EQUAL -> left.ifPresent(right.ifPresent(Rex.not(same)));
      case NOT_DISTINCT ->
          Rex.and(
              List.of(
                  same,
                  Rex.compare(comparison, left.ifPresent(Rex.TRUE), right.ifPresent(Rex.TRUE))));
      default -> throw SqlError.unsupported("ordering whole rows").at(at);
    };
  }

  private static List<Operand> typed(List<RexNode> values, Position at) {
    return values.stream().<Operand>map(value -> new Operand.Typed(value, at)).toList();
  }

  private List<Operand> repeatable(Expression row) {
    return fields(row).stream().map(expressions::repeatable).toList();
  }

  private RexNode compareRows(
      Comparison comparison, List<Operand> left, Expression other, Position at) {
    return left.size() > 1
            && other instanceof Scalar subquery
            && comparison != Comparison.NOT_DISTINCT
        ? new SubqueryBinder(context, expressions)
            .compare(left, subquery, (outer, inner) -> compareFields(comparison, outer, inner, at))
        : compareFields(comparison, left, repeatable(other), at);
  }

  private RexNode compareFields(
      Comparison comparison, List<Operand> left, List<Operand> right, Position at) {
    if (left.size() != right.size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions")
          .at(at);
    }
    BiFunction<Comparison, Integer, RexNode> field =
        (how, index) -> comparisons.compare(how, left.get(index), right.get(index), at);
    IntStream positions = IntStream.range(0, left.size());
    return switch (comparison) {
      case EQUAL, NOT_DISTINCT ->
          Rex.and(positions.mapToObj(index -> field.apply(comparison, index)).toList());
      case NOT_EQUAL ->
          Rex.or(positions.mapToObj(index -> field.apply(comparison, index)).toList());
      case LESS, LESS_OR_EQUAL -> inOrder(field, left.size(), Comparison.LESS, comparison);
      case GREATER, GREATER_OR_EQUAL -> inOrder(field, left.size(), Comparison.GREATER, comparison);
    };
  }

  /// The first fields that are not known to be equal decide.
  private static RexNode inOrder(
      BiFunction<Comparison, Integer, RexNode> field,
      int count,
      Comparison strict,
      Comparison last) {
    RexNode rest = field.apply(last, count - 1);
    for (int index = count - 2; index >= 0; index--) {
      rest =
          Rex.caseWhen(
              List.of(field.apply(Comparison.EQUAL, index), rest, field.apply(strict, index)));
    }
    return rest;
  }

  RexNode is(Is test) {
    if (test.state() == Is.State.NULL) {
      WholeRow row = WholeRow.of(test.operand(), expressions.scope());
      List<RexNode> values =
          row != null
              ? row.values()
              : expressions.bindAll(fields(test.operand())).stream()
                  .map(coercions::settle)
                  .toList();
      return Rex.and(values.stream().map(test.isNegated() ? Rex::isNotNull : Rex::isNull).toList());
    }
    RexNode truth = expressions.condition(test.operand(), "IS " + test.state());
    RexNode holds =
        switch (test.state()) {
          case TRUE -> Rex.isTrue(truth);
          case FALSE -> Rex.isFalse(truth);
          case NULL, UNKNOWN -> Rex.isNull(truth);
        };
    return test.isNegated() ? Rex.not(holds) : holds;
  }

  RexNode between(Between between) {
    Position at = between.at();
    if (between.operand() instanceof Row && !between.isSymmetric()) {
      List<Operand> row = repeatable(between.operand());
      return Rex.and(
          List.of(
              compareRows(Comparison.GREATER_OR_EQUAL, row, between.low(), at),
              compareRows(Comparison.LESS_OR_EQUAL, row, between.high(), at)));
    }
    Operand value = expressions.repeatable(between.operand());
    if (!between.isSymmetric()) {
      return within(value, expressions.bind(between.low()), expressions.bind(between.high()), at);
    }
    Operand first = expressions.repeatable(between.low());
    Operand second = expressions.repeatable(between.high());
    return Rex.or(List.of(within(value, first, second, at), within(value, second, first, at)));
  }

  private RexNode within(Operand value, Operand low, Operand high, Position at) {
    return Rex.and(
        List.of(
            comparisons.compare(Comparison.GREATER_OR_EQUAL, value, low, at),
            comparisons.compare(Comparison.LESS_OR_EQUAL, value, high, at)));
  }

  RexNode in(InList in) {
    List<Operand> tested = repeatable(in.operand());
    if (in.operand() instanceof Row) {
      return Rex.or(
          in.values().stream()
              .map(row -> compareRows(Comparison.EQUAL, tested, row, in.at()))
              .toList());
    }
    var operands = new ArrayList<>(tested);
    operands.addAll(expressions.bindAll(in.values()));
    List<RexNode> aligned = comparisons.align(operands, Comparison.EQUAL, in.at());
    return Rex.inList(aligned.getFirst(), aligned.subList(1, aligned.size()));
  }
}
