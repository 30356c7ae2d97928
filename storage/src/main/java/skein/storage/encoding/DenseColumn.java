package skein.storage.encoding;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// A column with its NULLs taken out, and its repeated strings too. Encoding, bounds and sketches
/// all start from this, so each looks at a repeated string once.
///
/// @param nulls null if no row is NULL
/// @param values the first `valueCount` are the values, none NULL
/// @param codes for each row that is not NULL, its place in `values`; null if they are in row order
public record DenseColumn(
    SqlType type,
    int rowCount,
    int nullCount,
    boolean @Nullable [] nulls,
    Vector values,
    int valueCount,
    long @Nullable [] codes) {

  /// Shares the arrays of `vector` where it can.
  public static DenseColumn of(SqlType type, Vector vector, int rowCount) {
    int[] present = rowsWithValues(vector, rowCount);
    if (present == null) {
      return of(type, rowCount, null, vector, rowCount);
    }
    if (present.length == 0) {
      return allNull(type, rowCount);
    }
    var values = new VectorBuilder(type, present.length);
    values.append(vector, present, present.length);
    return of(type, rowCount, vector.nulls(), values.build(), present.length);
  }

  private static DenseColumn of(
      SqlType type, int rowCount, boolean @Nullable [] nulls, Vector values, int count) {
    int nullCount = rowCount - count;
    Codes codes = values instanceof BytesVector strings ? StringCodes.of(strings, count) : null;
    if (codes == null) {
      return new DenseColumn(type, rowCount, nullCount, nulls, values, count, null);
    }
    var distinct = new VectorBuilder(type, codes.distinctCount());
    distinct.append(values, codes.firsts(), codes.distinctCount());
    return new DenseColumn(
        type, rowCount, nullCount, nulls, distinct.build(), distinct.size(), codes.codes());
  }

  /// Its pool has one entry, because the entry of a NULL row must be safe to read.
  public static DenseColumn allNull(SqlType type, int rowCount) {
    var nulls = new boolean[rowCount];
    Arrays.fill(nulls, true);
    var placeholder = new VectorBuilder(type, 1);
    placeholder.appendNull();
    return new DenseColumn(type, rowCount, rowCount, nulls, placeholder.build(), 0, null);
  }

  /// All rows again. A repeated string is in the pool once.
  public Vector toVector() {
    return switch (values) {
      case FixedVector(long[] lows, long[] highs, _) ->
          new FixedVector(spread(lows), highs == null ? null : spread(highs), nulls);
      case BytesVector(BytesPool pool, int[] entries, _) ->
          new BytesVector(pool, entryOfEachRow(entries), nulls);
    };
  }

  private long[] spread(long[] dense) {
    if (nulls == null) {
      return dense;
    }
    // A NULL row repeats a real value, so that it does not widen the range of the block.
    var spread = new long[rowCount];
    for (int row = 0, next = 0; row < rowCount; row++) {
      spread[row] = dense[nulls[row] ? 0 : next++];
    }
    return spread;
  }

  private int[] entryOfEachRow(int[] entries) {
    if (nulls == null && codes == null) {
      return entries;
    }
    var rows = new int[rowCount];
    for (int row = 0, next = 0; row < rowCount; row++) {
      if (nulls == null || !nulls[row]) {
        rows[row] = entries[codes == null ? next : (int) codes[next]];
        next++;
      }
    }
    return rows;
  }

  /// Null if all rows have one.
  private static int @Nullable [] rowsWithValues(Vector vector, int rowCount) {
    boolean[] nulls = vector.nulls();
    if (nulls == null) {
      return null;
    }
    var rows = new int[rowCount];
    int count = 0;
    for (int row = 0; row < rowCount; row++) {
      rows[count] = row;
      count += nulls[row] ? 0 : 1;
    }
    return count == rowCount ? null : Arrays.copyOf(rows, count);
  }
}
