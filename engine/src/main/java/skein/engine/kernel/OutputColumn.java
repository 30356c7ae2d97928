package skein.engine.kernel;

import java.util.Arrays;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Int128;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// The buffers into which a kernel writes one expression's values, reused from batch to batch.
final class OutputColumn {
  private static final int EXPECTED_BYTES_PER_ROW = 16;

  private final boolean holdsBytes;
  private long[] values = {};
  private long[] highs = {};
  private boolean[] nulls = {};
  private int[] entries = {};
  private BytesPool pool = new BytesPool(0, 0);
  private int rowCount;
  private boolean hasHighs;
  private boolean hasNulls;

  OutputColumn(SqlType type) {
    holdsBytes = type.kind().isBytes();
  }

  void reset(int rows) {
    rowCount = rows;
    hasHighs = false;
    hasNulls = false;
    if (holdsBytes) {
      entries = entries.length < rows ? new int[rows] : entries;
      pool = new BytesPool(rows, rows * EXPECTED_BYTES_PER_ROW);
    } else if (values.length < rows) {
      values = new long[rows];
    }
  }

  int textBytes() {
    return pool.offsets()[pool.size()];
  }

  long[] values() {
    return values;
  }

  void set(int row, Int128 value) {
    values[row] = value.low();
    if (!hasHighs && !value.fitsLong()) {
      startHighs(row);
    }
    if (hasHighs) {
      highs[row] = value.high();
    }
  }

  void set(int row, Bytes value) {
    entries[row] = pool.add(value.data(), value.start(), value.end());
  }

  void setNull(int row) {
    if (!hasNulls) {
      hasNulls = true;
      nulls = nulls.length < rowCount ? new boolean[rowCount] : nulls;
      Arrays.fill(nulls, false);
    }
    nulls[row] = true;
    if (holdsBytes) {
      set(row, Bytes.EMPTY);
    }
  }

  private void startHighs(int rowsSoFar) {
    hasHighs = true;
    highs = highs.length < rowCount ? new long[rowCount] : highs;
    for (int row = 0; row < rowsSoFar; row++) {
      highs[row] = values[row] >> 63;
    }
  }

  Vector toVector() {
    boolean[] nullFlags = hasNulls ? nulls : null;
    return holdsBytes
        ? new BytesVector(pool, entries, nullFlags)
        : new FixedVector(values, hasHighs ? highs : null, nullFlags);
  }
}
