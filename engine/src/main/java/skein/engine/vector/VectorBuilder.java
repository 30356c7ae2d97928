package skein.engine.vector;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.PackedList;

/// Collects copies of values into one growing vector.
public final class VectorBuilder {
  private static final int MAX_ROWS = Integer.MAX_VALUE - 16;

  private final @Nullable BytesPool pool;
  private long[] values;
  private int[] entries;
  private long @Nullable [] highs;
  private boolean @Nullable [] nulls;
  private int capacity;
  private int size;

  public VectorBuilder(SqlType type, int expectedRows) {
    this(type.kind().isBytes(), expectedRows);
  }

  VectorBuilder(boolean holdsBytes, int expectedRows) {
    capacity = Math.max(1, expectedRows);
    pool = holdsBytes ? new BytesPool(capacity, 8 * Math.min(capacity, 1 << 20)) : null;
    values = new long[holdsBytes ? 0 : capacity];
    entries = new int[holdsBytes ? capacity : 0];
  }

  public int size() {
    return size;
  }

  public void appendLong(long value) {
    reserve(1);
    if (highs != null) {
      highs[size] = value >> 63;
    }
    values[size++] = value;
  }

  /// Appends `count` values that start at `first` and grow by `step`.
  public void appendSteps(long first, long step, int count) {
    checkState(highs == null);
    reserve(count);
    for (int i = 0; i < count; i++) {
      values[size + i] = first + i * step;
    }
    size += count;
  }

  public void appendWide(long high, long low) {
    appendLong(low);
    if (high != low >> 63) {
      highs()[size - 1] = high;
    }
  }

  public void appendBytes(byte[] data, int start, int end) {
    reserve(1);
    entries[size++] = requireNonNull(pool).add(data, start, end);
  }

  public void appendNull() {
    append(pool == null ? Int128.of(0) : Bytes.EMPTY);
    nulls()[size - 1] = true;
  }

  public void append(@Nullable Datum value) {
    switch (value) {
      case null -> appendNull();
      case Int128(long high, long low) -> appendWide(high, low);
      case Bytes(byte[] data, int start, int end) -> appendBytes(data, start, end);
    }
  }

  /// Appends `count` entries of `list`: the one at `first`, and those that follow it at intervals
  /// of `step`.
  public void append(PackedList list, int first, int count, int step) {
    for (int i = 0, index = first; i < count; i++, index += step) {
      if (list.isNull(index)) {
        appendNull();
      } else if (pool == null) {
        Int128 value = list.integer(index);
        appendWide(value.high(), value.low());
      } else {
        Bytes value = list.bytes(index);
        appendBytes(value.data(), value.start(), value.end());
      }
    }
  }

  /// Appends the rows of `source` from `from` up to `to`.
  public void append(Vector source, int from, int to) {
    int count = to - from;
    int first = size;
    reserve(count);
    switch (source) {
      case FixedVector fixed when fixed.highs() == null && highs == null -> {
        System.arraycopy(fixed.values(), from, values, size, count);
        size += count;
      }
      default -> {
        for (int row = from; row < to; row++) {
          appendValue(source, row);
        }
      }
    }
    boolean[] sourceNulls = source.nulls();
    for (int row = from; sourceNulls != null && row < to; row++) {
      if (sourceNulls[row]) {
        nulls()[first + row - from] = true;
      }
    }
  }

  /// Appends the rows of `source` that the first `count` of `rows` name.
  public void append(Vector source, int[] rows, int count) {
    int first = size;
    reserve(count);
    if (source instanceof FixedVector fixed && fixed.highs() == null && highs == null) {
      long[] from = fixed.values();
      long[] to = values;
      for (int i = 0; i < count; i++) {
        to[first + i] = from[rows[i]];
      }
      size += count;
    } else {
      for (int i = 0; i < count; i++) {
        appendValue(source, rows[i]);
      }
    }
    boolean[] sourceNulls = source.nulls();
    for (int i = 0; sourceNulls != null && i < count; i++) {
      if (sourceNulls[rows[i]]) {
        nulls()[first + i] = true;
      }
    }
  }

  private void appendValue(Vector source, int row) {
    switch (source) {
      case FixedVector fixed -> appendWide(fixed.high(row), fixed.values()[row]);
      case BytesVector(BytesPool from, int[] ids, _) ->
          appendBytes(from.data(), from.offsets()[ids[row]], from.offsets()[ids[row] + 1]);
    }
  }

  /// The rows so far. The vector shares this builder's arrays, and later appends leave its rows as
  /// they are.
  public Vector build() {
    return pool == null
        ? new FixedVector(values, highs, nulls)
        : new BytesVector(pool, entries, nulls);
  }

  /// The memory held, spare capacity included.
  public long sizeBytes() {
    long perRow = (pool == null ? 8L : 4L) + (highs == null ? 0 : 8) + (nulls == null ? 0 : 1);
    return capacity * perRow + (pool == null ? 0 : pool.sizeBytes());
  }

  private long[] highs() {
    if (highs == null) {
      highs = new long[capacity];
      for (int row = 0; row < size; row++) {
        highs[row] = values[row] >> 63;
      }
    }
    return highs;
  }

  private boolean[] nulls() {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    return nulls;
  }

  private void reserve(int count) {
    if (count > capacity - size) {
      grow((long) size + count);
    }
  }

  /// Fails if one vector cannot hold so many rows.
  public static int checkedRowCount(long rows) {
    if (rows > MAX_ROWS) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "an operator cannot hold more than %d rows", MAX_ROWS);
    }
    return (int) rows;
  }

  private void grow(long needed) {
    capacity = Math.clamp(2L * capacity, checkedRowCount(needed), MAX_ROWS);
    if (pool == null) {
      values = Arrays.copyOf(values, capacity);
    } else {
      entries = Arrays.copyOf(entries, capacity);
    }
    highs = highs == null ? null : Arrays.copyOf(highs, capacity);
    nulls = nulls == null ? null : Arrays.copyOf(nulls, capacity);
  }
}
