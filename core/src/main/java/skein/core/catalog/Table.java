package skein.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A table, or a partition of one. Only a table without [#partitioning] holds rows.
///
/// @param sortKey ids of the columns by which each part is sorted
/// @param tablespace where the rows are meant to be, or null for the segments' own disks
public record Table(
    long id,
    QualifiedName name,
    List<Column> columns,
    Distribution distribution,
    @Nullable Partitioning partitioning,
    @Nullable Parent parent,
    List<Integer> sortKey,
    Compression compression,
    @Nullable String tablespace)
    implements Relation {

  public enum Strategy {
    RANGE,
    LIST
  }

  public record Partitioning(Strategy strategy, int columnId) {}

  /// The table that this one is a partition of.
  public record Parent(long tableId, PartitionBound bound) {}

  public int indexOf(int columnId) {
    for (int index = 0; index < columns.size(); index++) {
      if (columns.get(index).id() == columnId) {
        return index;
      }
    }
    throw new IllegalArgumentException(name + " has no column " + columnId);
  }

  public List<SqlType> types() {
    return columns.stream().map(Column::type).toList();
  }

  public Table withTablespace(@Nullable String target) {
    return new Table(
        id, name, columns, distribution, partitioning, parent, sortKey, compression, target);
  }
}
