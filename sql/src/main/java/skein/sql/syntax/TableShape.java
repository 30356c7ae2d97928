package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// Where a new table gets its columns.
public sealed interface TableShape {
  record Columns(List<ColumnDefinition> columns) implements TableShape {}

  record ColumnDefinition(
      Name name, TypeName type, boolean notNull, @Nullable ColumnDefault defaultValue) {}

  /// @param sql the text of `value`
  record ColumnDefault(Expression value, String sql) {}

  /// @param columns new names for the query's first columns
  record AsQuery(List<Name> columns, Query query, boolean withData) implements TableShape {}

  record PartitionOf(Name parent, Bound bound, Position at) implements TableShape {}

  sealed interface Bound {}

  /// MINVALUE and MAXVALUE appear as column names.
  record RangeBound(List<Expression> from, List<Expression> to) implements Bound {}

  record ListBound(List<Expression> values) implements Bound {}

  record DefaultBound() implements Bound {}
}
