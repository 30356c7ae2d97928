package skein.engine.block;

import org.jspecify.annotations.Nullable;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.ValueRange;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;

/// One column of a [RowGroup], immutable.
public final class Block {
  private final int rowCount;
  private final long base;

  /// Of the values from `base`, or the entries of `pool`.
  private final Offsets offsets;

  private final @Nullable BytesPool pool;
  private final long @Nullable [] highs;
  private final boolean @Nullable [] nulls;

  private Block(int rowCount, long base, Offsets offsets, Vector source) {
    this.rowCount = rowCount;
    this.base = base;
    this.offsets = offsets;
    this.pool = source instanceof BytesVector text ? text.pool() : null;
    this.highs = source instanceof FixedVector fixed ? fixed.highs() : null;
    this.nulls = source.nulls();
  }

  /// May keep the arrays and the pool of `vector`, so the caller must not change them. Text with
  /// few distinct values should come with a pool that holds each once.
  public static Block of(Vector vector, int rowCount) {
    return switch (vector) {
      case BytesVector(BytesPool pool, int[] entries, _) ->
          new Block(
              rowCount,
              0,
              Offsets.of(rowCount, Math.max(0, pool.size() - 1), row -> entries[row]),
              vector);
      case FixedVector fixed -> {
        long[] values = fixed.values();
        var range = ValueRange.of(fixed, rowCount);
        long base = range.min();
        yield new Block(
            rowCount, base, Offsets.of(rowCount, range.span(), row -> values[row] - base), vector);
      }
    };
  }

  public int rowCount() {
    return rowCount;
  }

  /// The pool of a block of bytes.
  public @Nullable BytesPool pool() {
    return pool;
  }

  /// Whether some value needs more than 64 bits.
  public boolean isWide() {
    return highs != null;
  }

  /// The chosen rows, in `buffer`.
  public Vector read(Rows rows, VectorBuffer buffer) {
    if (pool != null) {
      int[] entries = buffer.entries(rows.count());
      offsets.read(rows, entries);
      return buffer.withEntries(pool, entries, nulls, rows);
    }
    long[] values = buffer.values(rows.count());
    offsets.read(rows, base, values);
    return buffer.withValues(values, highs, nulls, rows);
  }

  /// All rows, for rewriting them elsewhere. The caller must not change the pool.
  public Vector toVector() {
    return read(Rows.range(0, rowCount), new VectorBuffer());
  }

  /// The memory held.
  public long sizeBytes() {
    return (long) rowCount * offsets.bytesPerRow()
        + (pool == null ? 0 : pool.sizeBytes())
        + (highs == null ? 0 : (long) Long.BYTES * highs.length)
        + (nulls == null ? 0 : nulls.length);
  }
}
