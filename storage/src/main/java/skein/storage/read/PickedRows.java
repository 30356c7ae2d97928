package skein.storage.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;
import skein.storage.part.StoredGroup;

/// A few rows of a stored group, as a group of their own, so that a scan does no work for the rest.
final class PickedRows implements RowGroup {
  /// More rows than these are cheaper to mark than to copy.
  private static final int MAX_COPIED_ROWS = 1024;

  private final StoredGroup stored;
  private final long tableId;
  private final int[] rows;
  private final Map<Integer, Vector> prefetched = new ConcurrentHashMap<>();

  private PickedRows(StoredGroup stored, long tableId, int[] rows) {
    this.stored = stored;
    this.tableId = tableId;
    this.rows = rows;
  }

  static RowGroup of(StoredGroup stored, long tableId, int[] rows) {
    if (rows.length <= MAX_COPIED_ROWS) {
      return new PickedRows(stored, tableId, rows);
    }
    var marked = new BitSet(stored.rowCount());
    Arrays.stream(rows).forEach(marked::set);
    return new VisibleGroup(stored, tableId, marked::toLongArray);
  }

  @Override
  public int rowCount() {
    return rows.length;
  }

  /// The limits of all rows hold for these too, but their count of NULLs only if it is zero.
  @Override
  public @Nullable Bounds bounds(Column column) {
    Bounds bounds = stored.bounds(VisibleGroup.resolve(column, tableId));
    return bounds != null && bounds.nullCount() == 0 ? bounds : null;
  }

  @Override
  public Block read(Column column) {
    if (!prefetched.containsKey(column.id())) {
      prefetch(List.of(column));
    }
    // Copied, so that the pool of a text column is as small as the group.
    var values = new VectorBuilder(column.type(), rows.length);
    values.append(requireNonNull(prefetched.get(column.id())), 0, rows.length);
    return Block.of(values.build(), rows.length);
  }

  @Override
  public void prefetch(List<Column> columns) {
    Iterator<Vector> vectors =
        stored
            .read(Lists.transform(columns, column -> VisibleGroup.resolve(column, tableId)), rows)
            .iterator();
    columns.forEach(column -> prefetched.put(column.id(), vectors.next()));
  }
}
