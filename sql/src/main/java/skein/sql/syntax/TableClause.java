package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError.Position;

/// One of the clauses of CREATE TABLE that may come in any order.
public sealed interface TableClause {
  Position at();

  /// @param columns empty for RANDOMLY and REPLICATED
  record DistributedBy(List<Name> columns, boolean isReplicated, Position at)
      implements TableClause {}

  /// @param levels that of PARTITION BY, and then one for each SUBPARTITION BY
  record PartitionBy(List<Level> levels, List<ClassicPartition> partitions, Position at)
      implements TableClause {}

  record Level(Name strategy, Name column, @Nullable String templateSql) {}

  record SortedBy(List<Name> columns, Position at) implements TableClause {}

  record StorageOptions(List<Option> options, Position at) implements TableClause {}

  record AccessMethod(Name name, Position at) implements TableClause {}

  record OnCommit(Table.OnCommit action, Position at) implements TableClause {}

  record InTablespace(Name name, Position at) implements TableClause {}
}
