package skein.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a table that differs from another in some of its components.
public final class TableEdit {
  private long id;
  private QualifiedName name;
  private List<Column> columns;
  private Distribution distribution;
  private Table.@Nullable Partitioning partitioning;
  private Table.@Nullable Parent parent;
  private List<Integer> sortKey;
  private Compression compression;
  private @Nullable String tablespace;
  private Table.Orientation orientation;
  private List<Index> indexes;
  private List<Check> checks;
  private int lastColumnId;
  private Table.OnCommit onCommit;
  private @Nullable Materialization materialization;

  TableEdit(Table table) {
    id = table.id();
    name = table.name();
    columns = table.columns();
    distribution = table.distribution();
    partitioning = table.partitioning();
    parent = table.parent();
    sortKey = table.sortKey();
    compression = table.compression();
    tablespace = table.tablespace();
    orientation = table.orientation();
    indexes = table.allIndexes();
    checks = table.checks();
    lastColumnId = table.lastColumnId();
    onCommit = table.onCommit();
    materialization = table.materialization();
  }

  public TableEdit id(long changed) {
    id = changed;
    return this;
  }

  public TableEdit name(QualifiedName changed) {
    name = changed;
    return this;
  }

  public TableEdit columns(List<Column> changed) {
    columns = List.copyOf(changed);
    return this;
  }

  public TableEdit distribution(Distribution changed) {
    distribution = changed;
    return this;
  }

  public TableEdit partitioning(Table.@Nullable Partitioning changed) {
    partitioning = changed;
    return this;
  }

  public TableEdit parent(Table.@Nullable Parent changed) {
    parent = changed;
    return this;
  }

  public TableEdit sortKey(List<Integer> changed) {
    sortKey = List.copyOf(changed);
    return this;
  }

  public TableEdit compression(Compression changed) {
    compression = changed;
    return this;
  }

  public TableEdit tablespace(@Nullable String changed) {
    tablespace = changed;
    return this;
  }

  public TableEdit orientation(Table.Orientation changed) {
    orientation = changed;
    return this;
  }

  public TableEdit indexes(List<Index> changed) {
    indexes = List.copyOf(changed);
    return this;
  }

  public TableEdit checks(List<Check> changed) {
    checks = List.copyOf(changed);
    return this;
  }

  public TableEdit lastColumnId(int changed) {
    lastColumnId = changed;
    return this;
  }

  public TableEdit onCommit(Table.OnCommit changed) {
    onCommit = changed;
    return this;
  }

  public TableEdit materialization(Materialization changed) {
    materialization = changed;
    return this;
  }

  public Table build() {
    return new Table(
        id,
        name,
        columns,
        distribution,
        partitioning,
        parent,
        sortKey,
        compression,
        tablespace,
        orientation,
        indexes,
        checks,
        lastColumnId,
        onCommit,
        materialization);
  }
}
