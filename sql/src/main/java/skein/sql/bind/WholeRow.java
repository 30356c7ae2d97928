package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// A table's row, written `t.*` or `t`. Rows are no values, so each construct that takes one works
/// on its columns.
record WholeRow(Scope scope, Name table) {
  /// Null unless `expression` is such a row. A column hides a table of the same name.
  static @Nullable WholeRow of(Expression expression, Scope scope) {
    return switch (expression) {
      case Expression.WholeRow(Name name) -> new WholeRow(scope, name);
      case Expression.ColumnName(Name name)
          when !name.isQualified() && scope.table(name) != null && !scope.sees(name) ->
          new WholeRow(scope, name);
      default -> null;
    };
  }

  /// Whether the query may have to tell a row of NULLs from one that an outer join lacks.
  static boolean mayOccurIn(Query.Select select) {
    var tables = new HashSet<String>();
    select.from().forEach(item -> addNames(item, tables));
    Stream<Expression> outputs =
        select.items().stream()
            .flatMap(
                item -> item instanceof Query.Output output ? Stream.of(output.value()) : null);
    return Streams.concat(
            outputs, Stream.ofNullable(select.where()), Stream.ofNullable(select.having()))
        .anyMatch(expression -> mayOccurIn(expression, tables));
  }

  private static boolean mayOccurIn(Expression expression, Set<String> tables) {
    return switch (expression) {
      case Expression.WholeRow _ -> true;
      case Expression.ColumnName(Name name) -> !name.isQualified() && tables.contains(name.last());
      case Expression.FunctionCall call when JsonRows.takesRows(call.name().last()) -> true;
      default -> expression.operands().stream().anyMatch(operand -> mayOccurIn(operand, tables));
    };
  }

  /// Functions are left out, because their name nearly always means their column.
  private static void addNames(FromItem item, Set<String> tables) {
    switch (item) {
      case FromItem.Named(Name name, var alias) ->
          tables.add((alias == null ? name : alias.name()).last());
      case FromItem.Derived(_, _, var alias) ->
          tables.add(alias == null ? Namespace.UNNAMED : alias.name().last());
      case FromItem.Aliased aliased -> tables.add(aliased.alias().name().last());
      case FromItem.Sampled sampled -> addNames(sampled.table(), tables);
      case FromItem.FunctionRows _ -> {}
      case FromItem.Join join -> {
        addNames(join.left(), tables);
        addNames(join.right(), tables);
      }
    }
  }

  List<String> names() {
    return columns().stream().map(column -> column.slot().name()).toList();
  }

  List<RexNode> values() {
    return columns().stream()
        .map(column -> scope.column(column.owner(), column.slot(), table.at()))
        .toList();
  }

  /// `value`, or NULL where an outer join lacks the row.
  RexNode ifPresent(RexNode value) {
    Scope owner = columns().getFirst().owner();
    Namespace.Range range = requireNonNull(scope.table(table));
    if (!range.isOptional()) {
      return value;
    }
    Namespace.Slot present = range.hidden(Namespace.PRESENT);
    if (present == null) {
      throw SqlError.unsupported("a whole row of an outer join in this place").at(table.at());
    }
    return Rex.onlyIf(Rex.isNotNull(scope.column(owner, present, table.at())), value);
  }

  private List<Scope.Expanded> columns() {
    return scope.expand(table, table.at());
  }
}
