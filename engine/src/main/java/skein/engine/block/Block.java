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
  private final Numbers numbers;

  private final @Nullable BytesPool pool;
  private final long @Nullable [] highs;
  private final boolean @Nullable [] nulls;

  /// A block without NULLs that decodes only the rows that are read. It is quicker to make and
  /// smaller than the others, but slower to read.
  ///
  /// @param numbers the values, or the entries of `pool` if there is one
  public Block(int rowCount, Numbers numbers, @Nullable BytesPool pool) {
    this.rowCount = rowCount;
    this.base = 0;
    this.numbers = numbers;
    this.pool = pool;
    this.highs = null;
    this.nulls = null;
  }

  private Block(int rowCount, long base, Offsets offsets, Vector source) {
    this.rowCount = rowCount;
    this.base = base;
    this.numbers = offsets;
    this.pool = source instanceof BytesVector text ? text.pool() : null;
    this.highs = source instanceof FixedVector fixed ? fixed.highs() : null;
    this.nulls = source.nulls();
  }

  /// May keep the arrays and the pool of `vector`, so the caller must not change them. Text with
  /// few distinct values should come with a pool that holds each once.
  public static Block of(Vector vector, int rowCount) {
    return switch (vector) {
      case BytesVector text -> new Block(rowCount, 0, Offsets.of(text, rowCount), text);
      case FixedVector fixed -> of(fixed, rowCount, ValueRange.of(fixed, rowCount));
    };
  }

  /// Saves a pass over the values.
  ///
  /// @param range holds the low words of all rows that are not NULL
  public static Block of(FixedVector vector, int rowCount, ValueRange range) {
    return new Block(rowCount, range.min(), Offsets.of(vector, rowCount, range), vector);
  }

  public int rowCount() {
    return rowCount;
  }

  /// Whether the rows are still in their stored encoding.
  public boolean isPacked() {
    return !(numbers instanceof Offsets);
  }

  /// The pool of a block of bytes.
  public @Nullable BytesPool pool() {
    return pool;
  }

  /// Null if no row is NULL.
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  /// The chosen rows, in `buffer`.
  public Vector read(Rows rows, VectorBuffer buffer) {
    if (pool != null) {
      int[] entries = buffer.entries(rows.count());
      numbers.read(rows, entries);
      return buffer.withEntries(pool, entries, nulls, rows);
    }
    long[] values = buffer.values(rows.count());
    numbers.read(rows, base, values);
    return buffer.withValues(values, highs, nulls, rows);
  }

  /// Whether [#mark] works on this block.
  public boolean canMark() {
    return highs == null && numbers instanceof Offsets offsets && offsets.canMark();
  }

  /// Without decoding, sets bit `i` of `marks` if row `first + i` has a value, or a pool entry, in
  /// `range`. Bits of NULLs, and those past `count` in the last word, are unspecified.
  public void mark(int first, int count, ValueRange range, long[] marks) {
    var offsets = (Offsets) numbers;
    long low = Math.max(range.min(), base);
    long high = Math.min(range.max(), base + offsets.span());
    if (low <= high && !range.isEmpty()) {
      offsets.mark(first, count, low - base, high - base, marks);
    }
  }

  /// All rows, for rewriting them elsewhere. The caller must not change the pool.
  public Vector toVector() {
    return read(Rows.range(0, rowCount), new VectorBuffer());
  }

  /// The memory held.
  public long sizeBytes() {
    return numbers.sizeBytes()
        + (pool == null ? 0 : pool.sizeBytes())
        + (highs == null ? 0 : (long) Long.BYTES * highs.length)
        + (nulls == null ? 0 : nulls.length);
  }
}
