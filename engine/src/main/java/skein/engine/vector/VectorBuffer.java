package skein.engine.vector;

import com.google.common.math.IntMath;
import org.jspecify.annotations.Nullable;

/// Arrays that one worker reuses for one column of the batches that it makes. Each use spoils the
/// vector of the one before.
public final class VectorBuffer {
  private long[] values = {};
  private long[] highs = {};
  private int[] entries = {};
  private boolean[] nulls = {};

  public long[] values(int count) {
    if (values.length < count) {
      values = new long[roomFor(count)];
    }
    return values;
  }

  public int[] entries(int count) {
    if (entries.length < count) {
      entries = new int[roomFor(count)];
    }
    return entries;
  }

  private long[] highs(int count) {
    if (highs.length < count) {
      highs = new long[roomFor(count)];
    }
    return highs;
  }

  private boolean[] nulls(int count) {
    if (nulls.length < count) {
      nulls = new boolean[roomFor(count)];
    }
    return nulls;
  }

  private static int roomFor(int count) {
    return IntMath.ceilingPowerOfTwo(count);
  }

  /// The chosen rows of `source`. Text keeps its pool.
  public Vector pick(Vector source, Rows rows) {
    int count = rows.count();
    return switch (source) {
      case FixedVector fixed ->
          withValues(rows.pick(fixed.values(), values(count)), fixed.highs(), fixed.nulls(), rows);
      case BytesVector text ->
          withEntries(text.pool(), rows.pick(text.entries(), entries(count)), text.nulls(), rows);
    };
  }

  /// Completes values that are already picked with the same rows of the other arrays.
  public FixedVector withValues(
      long[] picked, long @Nullable [] allHighs, boolean @Nullable [] allNulls, Rows rows) {
    return new FixedVector(
        picked,
        allHighs == null ? null : rows.pick(allHighs, highs(rows.count())),
        pickNulls(allNulls, rows));
  }

  /// Completes entries that are already picked with the same rows of `allNulls`.
  public BytesVector withEntries(
      BytesPool pool, int[] picked, boolean @Nullable [] allNulls, Rows rows) {
    return new BytesVector(pool, picked, pickNulls(allNulls, rows));
  }

  private boolean @Nullable [] pickNulls(boolean @Nullable [] allNulls, Rows rows) {
    return allNulls == null ? null : rows.pick(allNulls, nulls(rows.count()));
  }
}
