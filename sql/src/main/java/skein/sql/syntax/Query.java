package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// Something that returns rows.
public sealed interface Query
    permits Query.With,
        Query.Ordered,
        Query.Select,
        Query.Values,
        Query.SetOperation,
        Modification {
  /// The write that this is, after its WITH clause if it has one.
  default @Nullable Modification modification() {
    return (this instanceof With with ? with.body() : this) instanceof Modification write
        ? write
        : null;
  }

  record With(List<CommonTable> tables, boolean isRecursive, Query body) implements Query {}

  /// @param isShared whether more than one place outside it may name it
  /// @param isRecursive whether it may name itself
  record CommonTable(
      Name name,
      List<Name> columns,
      Query query,
      boolean isShared,
      boolean isRecursive,
      boolean isMaterialized,
      @Nullable Search search,
      @Nullable Cycle cycle) {}

  record Search(boolean isDepthFirst, List<Name> by, Name sequence) {}

  /// @param on the mark of a row that closes a cycle
  /// @param off that of any other
  record Cycle(List<Name> by, Name mark, Expression on, Expression off, Name path) {}

  /// A query with ORDER BY, LIMIT, OFFSET or FOR UPDATE.
  record Ordered(
      Query body,
      List<SortItem> order,
      @Nullable Expression limit,
      boolean keepsTies,
      @Nullable Expression offset,
      List<Locking> locks,
      Position at)
      implements Query {}

  record SortItem(Expression key, boolean isDescending, boolean nullsFirst) {}

  /// @param sets positions in `keys`; a plain GROUP BY has one set
  /// @param isDistinct whether a set that is repeated counts once
  record GroupBy(List<Expression> keys, List<List<Integer>> sets, boolean isDistinct) {}

  record Select(
      boolean isDistinct,
      List<Expression> distinctOn,
      List<SelectItem> items,
      List<FromItem> from,
      @Nullable Expression where,
      @Nullable GroupBy groupBy,
      @Nullable Expression having,
      List<Window.Definition> windows,
      Position at)
      implements Query {
    public static Select of(SelectItem item, List<FromItem> from, Position at) {
      return new Select(false, List.of(), List.of(item), from, null, null, null, List.of(), at);
    }
  }

  sealed interface SelectItem {}

  /// @param table null for the columns of all tables
  record Star(@Nullable Name table, Position at) implements SelectItem {}

  record Output(Expression value, @Nullable String alias) implements SelectItem {}

  record Values(List<List<Expression>> rows) implements Query {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /// A run of one operator over two or more inputs, applied from the left.
  record SetOperation(SetOperator operator, boolean isAll, List<Query> inputs, Position at)
      implements Query {}
}
