package skein.storage.read;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.storage.part.StoredGroup;

/// A whole stored group, with the rows that one reader sees marked.
///
/// @param live asked by the worker that scans the group
record VisibleGroup(StoredGroup stored, long tableId, Supplier<long @Nullable []> live)
    implements RowGroup {
  @Override
  public int rowCount() {
    return stored.rowCount();
  }

  @Override
  public long @Nullable [] liveRows() {
    return live.get();
  }

  @Override
  public @Nullable Bounds bounds(Column column) {
    return stored.bounds(resolve(column, tableId));
  }

  @Override
  public Block read(Column column) {
    return stored.read(resolve(column, tableId));
  }

  @Override
  public void prefetch(List<Column> columns) {
    stored.prefetch(columns);
  }

  /// No layout stores [Column#TABLE_ID], so it is read like a column that was added later.
  static Column resolve(Column column, long tableId) {
    return column.id() == Column.TABLE_ID.id()
        ? column.withEarlierValue(Datum.of(tableId))
        : column;
  }
}
