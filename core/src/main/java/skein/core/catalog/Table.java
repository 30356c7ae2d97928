package skein.core.catalog;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A table, or a partition of one. Only a table without [#partitioning] holds rows.
///
/// @param id also names the stored rows: a statement that empties or rewrites them replaces the
///   table by one with a new id
/// @param sortKey ids of the columns by which each part is sorted
/// @param tablespace where the rows are meant to be, or null for the segments' own disks
/// @param lastColumnId the highest id that a column has ever had
/// @param materialization null unless the table is a materialized view
public record Table(
    long id,
    QualifiedName name,
    List<Column> columns,
    Distribution distribution,
    @Nullable Partitioning partitioning,
    @Nullable Parent parent,
    List<Integer> sortKey,
    Compression compression,
    @Nullable String tablespace,
    Orientation orientation,
    List<Index> allIndexes,
    List<Check> checks,
    int lastColumnId,
    OnCommit onCommit,
    @Nullable Materialization materialization)
    implements Relation {

  public enum Strategy {
    RANGE,
    LIST,
    HASH
  }

  /// How the parts that are written from now on are laid out.
  public enum Orientation {
    COLUMN,
    ROW
  }

  /// What the end of a transaction does to a temporary table.
  public enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  /// @param lowerLevels how the classic syntax divides each partition that it adds
  public record Partitioning(Strategy strategy, int columnId, List<Level> lowerLevels) {
    public Partitioning(Strategy strategy, int columnId) {
      this(strategy, columnId, List.of());
    }
  }

  /// @param templateSql the list of subpartitions, with its parentheses
  public record Level(Strategy strategy, int columnId, @Nullable String templateSql) {}

  /// The table that this one is a partition of.
  public record Parent(long tableId, PartitionBound bound) {}

  /// A columnar table without indexes or constraints.
  public Table(
      long id,
      QualifiedName name,
      List<Column> columns,
      Distribution distribution,
      @Nullable Partitioning partitioning,
      @Nullable Parent parent,
      List<Integer> sortKey,
      Compression compression,
      @Nullable String tablespace) {
    this(
        id,
        name,
        columns,
        distribution,
        partitioning,
        parent,
        sortKey,
        compression,
        tablespace,
        Orientation.COLUMN,
        List.of(),
        List.of(),
        columns.stream().mapToInt(Column::id).max().orElse(0),
        OnCommit.PRESERVE_ROWS,
        null);
  }

  @Override
  public References references() {
    return materialization == null ? References.NONE : materialization.references();
  }

  public int indexOf(int columnId) {
    for (int index = 0; index < columns.size(); index++) {
      if (columns.get(index).id() == columnId) {
        return index;
      }
    }
    throw new IllegalArgumentException(name + " has no column " + columnId);
  }

  public Column column(int columnId) {
    return columns.get(indexOf(columnId));
  }

  /// The indexes that are stored and searched.
  public List<Index> indexes() {
    return allIndexes.stream().filter(index -> index.kind() != Index.Kind.BLOCK_RANGE).toList();
  }

  /// The key of one of this table's indexes.
  public List<Column> columnsOf(Index index) {
    return index.columnIds().stream().map(this::column).toList();
  }

  public List<SqlType> types() {
    return columns.stream().map(Column::type).toList();
  }

  public Table withTablespace(@Nullable String target) {
    return edit().tablespace(target).build();
  }

  /// The table with `changed` in the place of the column that has its id.
  public Table withColumn(Column changed) {
    var all = new ArrayList<>(columns);
    all.set(indexOf(changed.id()), changed);
    return edit().columns(all).build();
  }

  public TableEdit edit() {
    return new TableEdit(this);
  }
}
