package skein.storage.part;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.storage.encoding.RowPages;

/// What storage keeps of a table's definition, beside the rows that were written under it.
///
/// @param fields the table's columns, then [Column#ROW_ID], then perhaps [#COMMITTED_AT]
/// @param sortKey ids of columns
public record Layout(
    List<Field> fields,
    List<Integer> sortKey,
    Compression compression,
    Table.Orientation orientation) {
  /// The hidden column in which rows of several commits tell when each was committed; 0 if every
  /// snapshot sees it.
  public static final Column COMMITTED_AT =
      new Field(-2, SqlType.BIGINT, null, List.of()).toColumn();

  /// A stored column.
  ///
  /// @param earlierValue its value in rows whose layout lacks it
  /// @param encoding the declared chain; empty to choose one for each block
  public record Field(
      int id, SqlType type, @Nullable Datum earlierValue, List<ColumnEncoding> encoding) {
    static Field of(Column column) {
      return new Field(column.id(), column.type(), column.earlierValue(), column.encoding());
    }

    public Column toColumn() {
      return new Column(id, "column " + id, type, false, null, earlierValue, null, encoding);
    }

    /// Hidden columns are in the local file even of a cold part.
    public boolean isHidden() {
      return id < 0;
    }
  }

  /// For new rows.
  public static Layout of(Table table) {
    var fields = new ArrayList<Field>(table.columns().size() + 1);
    table.columns().forEach(column -> fields.add(Field.of(column)));
    fields.add(Field.of(Column.ROW_ID));
    return new Layout(fields, table.sortKey(), table.compression(), table.orientation());
  }

  /// For writing the rows of `sources` again as `table` says. It has the columns that any of them
  /// stores, and only those: older snapshots may read one that `table` has dropped, and one that it
  /// has added may yet be rolled back.
  public static Layout of(Table table, List<Layout> sources) {
    var stored = new TreeMap<Integer, Field>();
    sources.forEach(source -> source.fields.forEach(field -> stored.put(field.id(), field)));
    Layout wanted = of(table);
    var fields = new ArrayList<Field>();
    for (Column column : table.columns()) {
      if (stored.remove(column.id()) != null) {
        fields.add(Field.of(column));
      }
    }
    fields.addAll(stored.tailMap(0).values());
    fields.add(Field.of(Column.ROW_ID));
    return wanted.withFields(fields).stamped();
  }

  /// This layout with [#COMMITTED_AT] as its last column.
  public Layout stamped() {
    if (isStamped()) {
      return this;
    }
    var all = new ArrayList<>(fields);
    all.add(Field.of(COMMITTED_AT));
    return withFields(all);
  }

  public boolean isStamped() {
    return fields.getLast().id() == COMMITTED_AT.id();
  }

  /// This layout without the table's columns whose ids pass `isDropped`.
  public Layout without(IntPredicate isDropped) {
    return withFields(
        fields.stream().filter(field -> field.isHidden() || !isDropped.test(field.id())).toList());
  }

  /// Columns that are not stored are the same in all rows, so they have no say in the order.
  public Layout sortedBy(List<Integer> columnIds) {
    return new Layout(
        fields,
        columnIds.stream().filter(id -> indexOf(id) >= 0).toList(),
        compression,
        orientation);
  }

  /// The order of the rows, by positions among the fields.
  public List<SortKey> order() {
    return sortKey.stream().map(id -> new SortKey(indexOf(id), false, false)).toList();
  }

  /// The table's own columns, without the hidden ones.
  public List<Column> columns() {
    return fields.stream().filter(field -> !field.isHidden()).map(Field::toColumn).toList();
  }

  /// How the table's own columns are laid in pages, if the rows are row-major.
  RowPages rowPages() {
    return new RowPages(Lists.transform(columns(), Column::type));
  }

  public List<SqlType> types() {
    return Lists.transform(fields, Field::type);
  }

  /// -1 if the column is not stored.
  public int indexOf(int columnId) {
    // Ids are mostly positions, which keeps a scan of a wide table from searching.
    int from = Math.clamp(columnId < 0 ? fields.size() - 2L : columnId - 1L, 0, fields.size());
    for (int step = 0; step < fields.size(); step++) {
      int index = (from + step) % fields.size();
      if (fields.get(index).id() == columnId) {
        return index;
      }
    }
    return -1;
  }

  /// The rows are sorted only up to the first column of the key that goes.
  private Layout withFields(List<Field> changed) {
    List<Integer> key =
        sortKey.stream()
            .takeWhile(id -> changed.stream().anyMatch(field -> field.id() == id))
            .toList();
    return new Layout(changed, key, compression, orientation);
  }
}
