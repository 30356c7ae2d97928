package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.type.SqlType;

/// What storage keeps of a table's definition, beside the rows that were written under it.
///
/// @param sortKey ids of columns
public record Layout(List<Field> fields, List<Integer> sortKey, Compression compression) {
  /// The hidden column in which a part that mixes several commits tells when each row was
  /// committed. A stamp of `-t` means at some time up to `t`.
  public static final Column COMMITTED_AT = new Field(-2, SqlType.BIGINT).toColumn();

  /// A stored column.
  public record Field(int id, SqlType type) {
    Column toColumn() {
      return new Column(id, "column " + id, type, false, null);
    }
  }

  public static Layout of(Table table) {
    List<Field> fields =
        table.columns().stream().map(column -> new Field(column.id(), column.type())).toList();
    return new Layout(fields, table.sortKey(), table.compression());
  }

  /// This layout with [#COMMITTED_AT] as its last column.
  public Layout stamped() {
    if (isStamped()) {
      return this;
    }
    var all = new ArrayList<>(fields);
    all.add(new Field(COMMITTED_AT.id(), COMMITTED_AT.type()));
    return new Layout(all, sortKey, compression);
  }

  boolean isStamped() {
    return !fields.isEmpty() && fields.getLast().id() == COMMITTED_AT.id();
  }

  /// The table's own columns, without the hidden one.
  public List<Column> columns() {
    return fields.stream().filter(field -> field.id() >= 0).map(Field::toColumn).toList();
  }

  public List<SqlType> types() {
    return fields.stream().map(Field::type).toList();
  }

  /// -1 if the column is not stored.
  public int indexOf(int columnId) {
    // Ids are mostly positions, which keeps a scan of a wide table from searching.
    int from = Math.clamp(columnId - 1L, 0, fields.size());
    for (int step = 0; step < fields.size(); step++) {
      int index = (from + step) % fields.size();
      if (fields.get(index).id() == columnId) {
        return index;
      }
    }
    return -1;
  }
}
