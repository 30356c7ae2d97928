package skein.sql.syntax;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.plan.Expr.Comparison;
import skein.sql.varying.Varying;

/// A scalar expression. Forms that mean the same as a function or an operator, such as EXTRACT and
/// LIKE, appear as that function or operator.
public sealed interface Expression {
  Position at();

  /// The direct subexpressions, without those inside subqueries.
  default List<Expression> operands() {
    return List.of();
  }

  /// @param isWhole whether it was written without a point or an exponent
  record NumberLiteral(Varying<BigDecimal> number, boolean isWhole, Position at)
      implements Expression {
    public NumberLiteral(BigDecimal value, boolean isWhole, Position at) {
      this(Varying.fixed(value), isWhole, at);
    }
  }

  /// A quoted literal, which takes the type that its context asks for.
  record StringLiteral(Varying<String> text, Position at) implements Expression {
    public StringLiteral(String value, Position at) {
      this(Varying.fixed(value), at);
    }
  }

  record BooleanLiteral(boolean value, Position at) implements Expression {}

  record NullLiteral(Position at) implements Expression {}

  /// DEFAULT as the value for a column.
  record DefaultValue(Position at) implements Expression {}

  /// @param number counts from 1
  record Placeholder(int number, Position at) implements Expression {}

  record ColumnName(Name name) implements Expression {
    @Override
    public Position at() {
      return name.at();
    }
  }

  /// A prefix or infix operator that the engine declares.
  record Operation(String operator, List<Expression> operands, Position at) implements Expression {}

  /// An argument that is written `name => value`.
  record NamedArgument(String name, Expression value, Position at) implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(value);
    }
  }

  /// A call of a function or an aggregate.
  ///
  /// @param isWithinGroup whether `order` was written after the arguments rather than among them
  record FunctionCall(
      Name name,
      List<Expression> arguments,
      boolean isStar,
      boolean isDistinct,
      List<Query.SortItem> order,
      boolean isWithinGroup,
      @Nullable Expression filter,
      @Nullable Window over)
      implements Expression {
    public static FunctionCall of(String name, List<Expression> arguments, Position at) {
      return of(Name.of(name, at), arguments);
    }

    public static FunctionCall of(Name name, List<Expression> arguments) {
      return new FunctionCall(name, arguments, false, false, List.of(), false, null, null);
    }

    /// Whether it has nothing that only an aggregate or a window function takes.
    public boolean isPlain() {
      return !isStar && !isDistinct && order.isEmpty() && filter == null && over == null;
    }

    @Override
    public Position at() {
      return name.at();
    }

    @Override
    public List<Expression> operands() {
      return Stream.of(
              arguments.stream(),
              order.stream().map(Query.SortItem::key),
              Stream.ofNullable(filter),
              Stream.ofNullable(over).flatMap(Window::keys))
          .flatMap(parts -> parts)
          .toList();
    }
  }

  /// A keyword that stands for a value, such as CURRENT_DATE.
  record SessionValue(String name, List<Integer> modifiers, Position at) implements Expression {}

  record Conversion(Expression operand, TypeName type, Position at) implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }

  record Compare(Comparison comparison, Expression left, Expression right, Position at)
      implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(left, right);
    }
  }

  record And(List<Expression> operands, Position at) implements Expression {}

  record Or(List<Expression> operands, Position at) implements Expression {}

  record Not(Expression operand, Position at) implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }

  /// IS NULL and its kin. The negation is kept, because a row can be neither NULL nor NOT NULL.
  record Is(Expression operand, State state, boolean isNegated, Position at) implements Expression {
    public enum State {
      NULL,
      TRUE,
      FALSE,
      UNKNOWN
    }

    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }

  record Between(
      Expression operand, Expression low, Expression high, boolean isSymmetric, Position at)
      implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(operand, low, high);
    }
  }

  record InList(Expression operand, List<Expression> values, Position at) implements Expression {
    @Override
    public List<Expression> operands() {
      return Stream.concat(Stream.of(operand), values.stream()).toList();
    }
  }

  record When(Expression condition, Expression result) {}

  /// @param subject what each WHEN is compared with, or null if the WHENs are conditions
  record Case(
      @Nullable Expression subject, List<When> whens, @Nullable Expression otherwise, Position at)
      implements Expression {
    @Override
    public List<Expression> operands() {
      return Stream.concat(
              whens.stream().flatMap(when -> Stream.of(when.condition(), when.result())),
              Stream.concat(Stream.ofNullable(subject), Stream.ofNullable(otherwise)))
          .toList();
    }
  }

  record Row(List<Expression> operands, Position at) implements Expression {}

  /// `table.*`.
  record WholeRow(Name table) implements Expression {
    @Override
    public Position at() {
      return table.at();
    }
  }

  /// `ARRAY[…]`.
  record ArrayOf(List<Expression> operands, Position at) implements Expression {}

  /// One pair of brackets. Only a slice can lack a bound, and only a slice has a second one.
  record Index(@Nullable Expression low, @Nullable Expression high, boolean isSlice) {}

  record Subscript(Expression operand, List<Index> indexes, Position at) implements Expression {
    @Override
    public List<Expression> operands() {
      Stream<Expression> bounds =
          indexes.stream()
              .flatMap(
                  index ->
                      Stream.concat(
                          Stream.ofNullable(index.low()), Stream.ofNullable(index.high())));
      return Stream.concat(Stream.of(operand), bounds).toList();
    }
  }

  /// A test against ANY or ALL elements of an array.
  ///
  /// @param comparison what `operator` means, unless the engine declares it
  record ForElements(
      Expression operand,
      String operator,
      @Nullable Comparison comparison,
      boolean isAll,
      Expression array,
      Position at)
      implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(operand, array);
    }
  }

  /// An expression that holds a query.
  sealed interface Subquery extends Expression {
    Query query();
  }

  record Scalar(Query query, Position at) implements Subquery {}

  /// `ARRAY(query)`.
  record ArrayQuery(Query query, Position at) implements Subquery {}

  record Exists(Query query, Position at) implements Subquery {}

  /// A comparison with ANY or ALL rows of a query. IN is `= ANY`.
  record Quantified(
      Expression operand, Comparison comparison, boolean isAll, Query query, Position at)
      implements Subquery {
    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }
}
