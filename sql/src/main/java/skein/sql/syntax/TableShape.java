package skein.sql.syntax;

import java.util.List;

/// Where a new table gets its columns.
public sealed interface TableShape {
  record Elements(List<TableElement> elements) implements TableShape {}

  /// @param columns new names for the query's first columns
  record AsQuery(List<Name> columns, Query query, boolean withData) implements TableShape {}

  record PartitionOf(Name parent, List<TableElement> elements, Bound bound) implements TableShape {}
}
