package skein.storage.part;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.FixedVector;
import skein.engine.vector.VectorBuilder;

/// Some of the rows of a row group.
record SelectedRows(RowGroup all, int[] rows) implements RowGroup {
  /// The rows of a stamped group that were committed at or before `snapshot`; null if none was.
  static @Nullable RowGroup visible(RowGroup group, long snapshot) {
    Bounds stamps = requireNonNull(group.bounds(Layout.COMMITTED_AT));
    long least = requireNonNull(stamps.min()).asLong();
    if (-least > snapshot) {
      throw SqlError.of(SqlState.SERIALIZATION_FAILURE, "snapshot %d is too old", snapshot)
          .hint("Run the statement again.");
    }
    if (requireNonNull(stamps.max()).asLong() <= snapshot) {
      return group;
    }
    if (least > snapshot) {
      return null;
    }
    long[] committedAt = ((FixedVector) group.read(Layout.COMMITTED_AT).toVector()).values();
    return new SelectedRows(
        group,
        IntStream.range(0, group.rowCount()).filter(row -> committedAt[row] <= snapshot).toArray());
  }

  @Override
  public int rowCount() {
    return rows.length;
  }

  /// The limits of all rows hold for these too, but their count of NULLs only if it is zero.
  @Override
  public @Nullable Bounds bounds(Column column) {
    Bounds bounds = all.bounds(column);
    return bounds != null && bounds.nullCount() == 0 ? bounds : null;
  }

  @Override
  public Block read(Column column) {
    var selected = new VectorBuilder(column.type(), rows.length);
    selected.append(all.read(column).toVector(), rows, rows.length);
    return Block.of(selected.build(), rows.length);
  }

  @Override
  public void prefetch(List<Column> columns) {
    all.prefetch(columns);
  }
}
