package skein.sql.syntax;

import java.util.List;
import skein.core.error.SqlError.Position;

/// One of the clauses of CREATE TABLE that may come in any order.
public sealed interface TableClause {
  Position at();

  /// @param columns empty for RANDOMLY and REPLICATED
  record DistributedBy(List<Name> columns, boolean isReplicated, Position at)
      implements TableClause {}

  record PartitionBy(Name strategy, List<Expression> keys, Position at) implements TableClause {}

  record SortedBy(List<Query.SortItem> keys, Position at) implements TableClause {}

  record StorageOptions(List<Option> options, Position at) implements TableClause {}

  record AccessMethod(String name, Position at) implements TableClause {}

  record InTablespace(Name name, Position at) implements TableClause {}
}
