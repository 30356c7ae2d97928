package skein.storage.part;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Vector;

/// Collects copies of rows, and hands them on whenever there are enough by count or by size.
public final class RowBuffer {
  private static final long GROUP_BYTES = 16L << 20;
  private static final int SORTED_PART_ROWS = 32 * RowGroup.MAX_ROWS;
  private static final long SORTED_PART_BYTES = 64L << 20;

  private final List<SqlType> types;
  private final int maxRows;
  private final long maxBytes;
  private final Consumer<Batch> sink;
  private @Nullable BatchBuilder builder;
  private long collectedBytes;
  private int expectedRows;

  private RowBuffer(List<SqlType> types, int maxRows, long maxBytes, Consumer<Batch> sink) {
    this.types = types;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.sink = sink;
  }

  static RowBuffer ofGroups(List<SqlType> types, Consumer<Batch> sink) {
    return new RowBuffer(types, RowGroup.MAX_ROWS, GROUP_BYTES, sink);
  }

  static RowBuffer ofSortedParts(List<SqlType> types, Consumer<Batch> sink) {
    return new RowBuffer(types, SORTED_PART_ROWS, SORTED_PART_BYTES, sink);
  }

  public void append(Batch batch) {
    int count = batch.rowCount();
    long bytes = batch.sizeBytes();
    if (count > 0 && count <= maxRows - rowCount() && bytes <= maxBytes) {
      builder(count).append(batch);
      appended(bytes);
    } else {
      append(batch, IntStream.range(0, count).toArray(), count);
    }
  }

  /// Appends the rows of `batch` that the first `count` of `rows` name.
  public void append(Batch batch, int[] rows, int count) {
    for (int from = 0; from < count; ) {
      int step = Math.min(count - from, maxRows - rowCount());
      long bytes = sizeOf(batch, rows, from, from + step);
      while (bytes > maxBytes && step > 1) {
        step /= 2;
        bytes = sizeOf(batch, rows, from, from + step);
      }
      builder(step)
          .append(batch, from == 0 ? rows : Arrays.copyOfRange(rows, from, from + step), step);
      appended(bytes);
      from += step;
    }
  }

  /// Hands on the rows that there are.
  public void flush() {
    Batch rows = take();
    if (rows != null) {
      sink.accept(rows);
    }
  }

  /// Empties the buffer without handing its rows on. Null if there are none.
  public @Nullable Batch take() {
    Batch rows = builder == null ? null : builder.build();
    builder = null;
    collectedBytes = 0;
    expectedRows = 0;
    return rows;
  }

  /// The memory held, spare capacity included.
  public long sizeBytes() {
    return builder == null ? 0 : builder.sizeBytes();
  }

  private int rowCount() {
    return builder == null ? 0 : builder.rowCount();
  }

  private BatchBuilder builder(int comingRows) {
    if (builder == null) {
      builder = new BatchBuilder(types, Math.max(comingRows, expectedRows));
    }
    return builder;
  }

  private void appended(long bytes) {
    collectedBytes += bytes;
    int rowCount = rowCount();
    if (rowCount == maxRows || collectedBytes >= maxBytes) {
      flush();
      // A buffer that filled once is likely to fill again, and then need not grow step by step.
      expectedRows = rowCount;
    }
  }

  private static long sizeOf(Batch batch, int[] rows, int from, int to) {
    long bytes = (long) Long.BYTES * batch.columns().size() * (to - from);
    for (Vector column : batch.columns()) {
      if (column instanceof BytesVector(BytesPool pool, int[] entries, _)) {
        int[] offsets = pool.offsets();
        for (int index = from; index < to; index++) {
          bytes += offsets[entries[rows[index]] + 1] - offsets[entries[rows[index]]];
        }
      }
    }
    return bytes;
  }
}
