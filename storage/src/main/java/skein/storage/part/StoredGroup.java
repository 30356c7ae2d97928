package skein.storage.part;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;
import skein.engine.vector.VectorBuilder;
import skein.storage.rowid.RowIdSet;

/// All rows of a row group, whoever may see them. A column that its layout lacks has its
/// [Column#earlierValue] in every row.
public abstract class StoredGroup implements RowGroup {
  private record Survivors(RowIdSet deleted, long @Nullable [] rows) {}

  private volatile Survivors survivors = new Survivors(RowIdSet.EMPTY, null);

  public abstract Layout layout();

  /// Never null for a hidden column.
  protected abstract @Nullable Bounds storedBounds(int field);

  protected abstract Block readStored(Column column);

  /// Override this where a few rows can be had for less than all.
  protected Vector readStored(Column column, int[] rows) {
    return readStored(column).read(Rows.of(rows, rows.length), new VectorBuffer());
  }

  /// A column in which every row has `value`.
  public static Vector constant(SqlType type, @Nullable Datum value, int rowCount) {
    var one = new VectorBuilder(type, 1);
    one.append(value);
    return Block.of(one.build(), 1).read(Rows.of(new int[rowCount], rowCount), new VectorBuffer());
  }

  public final boolean stores(Column column) {
    return layout().indexOf(column.id()) >= 0;
  }

  @Override
  public final @Nullable Bounds bounds(Column column) {
    int field = layout().indexOf(column.id());
    Datum value = column.earlierValue();
    return field >= 0
        ? storedBounds(field)
        : new Bounds(value, value, value == null ? rowCount() : 0);
  }

  @Override
  public final Block read(Column column) {
    return stores(column)
        ? readStored(column)
        : Block.of(constant(column.type(), column.earlierValue(), rowCount()), rowCount());
  }

  /// The values of some rows.
  public final Vector read(Column column, int[] rows) {
    return stores(column)
        ? readStored(column, rows)
        : constant(column.type(), column.earlierValue(), rows.length);
  }

  /// The values of some rows, for several columns at once.
  public List<Vector> read(List<Column> columns, int[] rows) {
    prefetch(columns);
    return columns.stream().map(column -> read(column, rows)).toList();
  }

  /// The values of all rows.
  public Vector vector(Column column) {
    return read(column).toVector();
  }

  /// All rows in the fields of `wanted`, less the stamps if there are none.
  public final Batch rows(Layout wanted) {
    List<Column> columns =
        wanted.fields().stream()
            .map(Layout.Field::toColumn)
            .filter(column -> column.id() >= 0 || stores(column))
            .toList();
    prefetch(columns);
    return new Batch(rowCount(), columns.stream().map(this::vector).toList());
  }

  /// The values of a hidden column that is stored.
  public final long[] longs(Column hidden) {
    return ((FixedVector) vector(hidden)).values();
  }

  public final long[] longs(Column hidden, int[] rows) {
    return ((FixedVector) read(hidden, rows)).values();
  }

  public final long longAt(Column hidden, int row) {
    return longs(hidden, new int[] {row})[0];
  }

  /// The least value of a hidden column that is stored.
  public final long min(Column hidden) {
    return requireNonNull(requireNonNull(bounds(hidden)).min()).asLong();
  }

  public final long max(Column hidden) {
    return requireNonNull(requireNonNull(bounds(hidden)).max()).asLong();
  }

  /// The rows whose ids are not in `deleted`, in the form of [#liveRows]. The answer is kept until
  /// rows near these are deleted, and must not be changed.
  public final long @Nullable [] rowsOutside(RowIdSet deleted) {
    if (deleted.isEmpty()) {
      return null;
    }
    RowIdSet near = deleted.around(min(Column.ROW_ID), max(Column.ROW_ID));
    if (near.isEmpty()) {
      return null;
    }
    Survivors known = survivors;
    if (!known.deleted().equals(near)) {
      long[] rows = near.outside(longs(Column.ROW_ID), rowCount());
      known = new Survivors(near, count(rows) == rowCount() ? null : rows);
      survivors = known;
    }
    return known.rows();
  }

  /// How many of the rows are in `deleted`.
  public final int countIn(RowIdSet deleted) {
    long[] rows = rowsOutside(deleted);
    return rows == null ? 0 : rowCount() - count(rows);
  }

  private static int count(long[] rows) {
    return Arrays.stream(rows).mapToInt(Long::bitCount).sum();
  }
}
