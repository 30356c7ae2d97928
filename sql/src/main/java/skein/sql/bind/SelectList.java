package skein.sql.bind;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.BooleanLiteral;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.NullLiteral;
import skein.sql.syntax.Expression.NumberLiteral;
import skein.sql.syntax.Expression.StringLiteral;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// The items of a SELECT, with each `*` expanded, and the ways in which GROUP BY and ORDER BY name
/// them.
record SelectList(List<Item> items) {
  /// As in PostgreSQL.
  static final int MAX_ITEMS = 1664;

  sealed interface Item {
    String name();

    /// Null for a column that `*` stands for.
    default @Nullable Expression value() {
      return null;
    }

    /// The item as a whole expression of the binder's clause.
    Operand bind(ExpressionBinder binder);
  }

  private record Written(String name, Expression value) implements Item {
    @Override
    public Operand bind(ExpressionBinder binder) {
      return binder.whole(value);
    }
  }

  private record FromStar(Scope.Expanded column, Position at) implements Item {
    @Override
    public String name() {
      return column.slot().name();
    }

    @Override
    public Operand bind(ExpressionBinder binder) {
      return binder.finish(
          new Operand.Typed(binder.scope().column(column.owner(), column.slot(), at), at));
    }
  }

  static SelectList of(List<Query.SelectItem> written, Scope scope, Position at) {
    var items = new ArrayList<Item>();
    for (Query.SelectItem item : written) {
      switch (item) {
        case Query.Output output -> items.add(new Written(OutputNames.of(output), output.value()));
        case Query.Star star ->
            scope
                .expand(star.table(), star.at())
                .forEach(column -> items.add(new FromStar(column, star.at())));
      }
      checkWidth(items.size(), at);
    }
    return new SelectList(items);
  }

  static void checkWidth(int columns, Position at) {
    if (columns > MAX_ITEMS) {
      throw SqlError.of(SqlState.TOO_MANY_COLUMNS, "a query can have at most %d columns", MAX_ITEMS)
          .at(at);
    }
  }

  List<String> names() {
    return items.stream().map(Item::name).toList();
  }

  List<Expression> expressions() {
    var expressions = new ArrayList<Expression>();
    for (Item item : items) {
      if (item instanceof Written written) {
        expressions.add(written.value());
      }
    }
    return expressions;
  }

  /// What ORDER BY or DISTINCT ON means by `key`.
  Item itemOf(Expression key, String clause, ExpressionBinder binder) {
    int item = indexOf(key, clause, index -> items.get(index).bind(binder));
    return item < 0 ? new Written("", key) : items.get(item);
  }

  /// What GROUP BY means by `key`, if that is an expression that was written.
  Expression expressionOf(Expression key, ExpressionBinder binder) {
    int item = groupedItem(key, binder);
    return item >= 0 && items.get(item) instanceof Written written ? written.value() : key;
  }

  /// The position of the item that GROUP BY means by `key`, or -1.
  int groupedItem(Expression key, ExpressionBinder binder) {
    // Unlike in ORDER BY, a column of the input hides an item of the same name.
    boolean isColumn = key instanceof ColumnName(Name name) && binder.scope().owns(name);
    return isColumn ? -1 : indexOf(key, "GROUP BY", index -> items.get(index).bind(binder));
  }

  /// The position of the item that `key` names or numbers, or -1 if it is an expression of its own.
  ///
  /// @param values gives the bound items, to tell whether two of one name are the same
  int indexOf(Expression key, String clause, IntFunction<Operand> values) {
    return switch (key) {
      case ColumnName(Name name) when !name.isQualified() -> indexOf(name, clause, values);
      case NumberLiteral(var number, boolean isWhole, Position at) when isWhole -> {
        BigDecimal position = number.value();
        if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
          throw SqlError.of(
                  SqlState.INVALID_COLUMN_REFERENCE,
                  "%s position %s is not in select list",
                  clause,
                  position)
              .at(at);
        }
        yield position.intValueExact() - 1;
      }
      case NumberLiteral _, StringLiteral _, NullLiteral _, BooleanLiteral _ ->
          throw SqlError.of(SqlState.SYNTAX_ERROR, "non-integer constant in %s", clause)
              .at(key.at());
      default -> -1;
    };
  }

  private int indexOf(Name name, String clause, IntFunction<Operand> values) {
    int found = -1;
    for (int index = 0; index < items.size(); index++) {
      if (!items.get(index).name().equals(name.last())) {
        continue;
      }
      if (found < 0) {
        found = index;
      } else if (!(values.apply(found) instanceof Operand.Typed first
          && values.apply(index) instanceof Operand.Typed second
          && first.value().equals(second.value()))) {
        throw SqlError.of(SqlState.AMBIGUOUS_COLUMN, "%s \"%s\" is ambiguous", clause, name)
            .at(name.at());
      }
    }
    return found;
  }
}
