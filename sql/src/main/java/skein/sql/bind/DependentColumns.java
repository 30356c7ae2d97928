package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// The columns that a grouped query may use without listing them, because it groups by their
/// table's primary key.
final class DependentColumns {
  private DependentColumns() {}

  /// As further keys, these leave the groups as they are.
  ///
  /// @param mayBeUsed keeps out the names that the query cannot need
  static List<RexNode> of(
      List<RexNode> keys,
      Namespace names,
      Stage row,
      Catalog catalog,
      Predicate<String> mayBeUsed) {
    var dependent = new ArrayList<RexNode>();
    for (Namespace.Range range : names.tables()) {
      // Only a table has a segment. A join with an alias may hold two rows of one table.
      if (range.hidden(Column.SEGMENT_ID.name()) == null || !isKeyed(range, keys, row, catalog)) {
        continue;
      }
      for (Namespace.Slot slot : Iterables.concat(range.columns(), range.hidden())) {
        RexNode column = row.column(slot.index());
        if (mayBeUsed.test(slot.name()) && !keys.contains(column)) {
          dependent.add(column);
        }
      }
    }
    return dependent;
  }

  private static boolean isKeyed(
      Namespace.Range range, List<RexNode> keys, Stage row, Catalog catalog) {
    var grouped = new HashSet<Integer>();
    Relation relation = null;
    for (Namespace.Slot slot : range.columns()) {
      if (slot.origin() != null && keys.contains(row.column(slot.index()))) {
        relation = catalog.relation(slot.origin().relationId());
        grouped.add(slot.origin().columnId());
      }
    }
    return relation instanceof Table table
        && table.indexes().stream()
            .anyMatch(
                index ->
                    index.kind() == Index.Kind.PRIMARY_KEY
                        && grouped.containsAll(index.columnIds()));
  }

  /// Whether `expression` may read a column of this name other than through an aggregate.
  static boolean mayRead(Expression expression, String column) {
    return switch (expression) {
      case Expression.ColumnName(Name name) -> name.last().equals(column);
      case Expression.Subquery _ -> true;
      case Expression.FunctionCall call when Aggregates.isAggregate(CallBinder.name(call)) -> false;
      default -> expression.operands().stream().anyMatch(operand -> mayRead(operand, column));
    };
  }
}
