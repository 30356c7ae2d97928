package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// A source of rows in FROM.
public sealed interface FromItem {
  /// @param columns new names for the first columns
  record Alias(Name name, List<Name> columns) {}

  /// A table, a view or a query of WITH.
  record Named(Name name, @Nullable Alias alias) implements FromItem {}

  /// A table with TABLESAMPLE.
  record Sampled(Named table, Name method, Expression percentage) implements FromItem {}

  record Derived(Query query, boolean isLateral, @Nullable Alias alias) implements FromItem {}

  /// A function, or the several of ROWS FROM.
  ///
  /// @param types those of the alias's columns, if it defines them
  record FunctionRows(
      List<Expression.FunctionCall> calls,
      boolean hasOrdinality,
      @Nullable Alias alias,
      List<TypeName> types)
      implements FromItem {
    public Expression.FunctionCall call() {
      return calls.getFirst();
    }
  }

  /// A join in parentheses, whose alias hides the names of its tables.
  record Aliased(FromItem join, Alias alias) implements FromItem {}

  record Join(Kind kind, FromItem left, FromItem right, Condition condition, Position at)
      implements FromItem {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL
    }
  }

  sealed interface Condition {}

  record Cross() implements Condition {}

  record On(Expression condition) implements Condition {}

  record Using(List<Name> columns) implements Condition {}

  record Natural() implements Condition {}
}
