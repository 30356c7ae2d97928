package skein.engine.spill;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import skein.core.type.SqlType;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Copies of rows that an operator will work on as one batch. It reserves what that work will take,
/// so rows that were accepted are sure to fit. Any thread may call.
public final class HeldRows {
  private static final int PARALLEL_ROWS = 16_384;

  /// Keeps the rows, and the text of each column, within what one vector holds.
  private static final long MAX_BYTES = 3L << 29;

  private static final long MAX_ROWS = 1 << 29;

  private final List<SqlType> types;
  private final int scratchBytesPerRow;
  private final QueryContext context;
  private final Allowance allowance;
  private final List<Batch> batches = new ArrayList<>();
  private long rowCount;
  private long sizeBytes;

  /// @param scratchBytesPerRow what the operator needs beside the rows
  public HeldRows(List<SqlType> types, int scratchBytesPerRow, QueryContext context, int round) {
    this(types, scratchBytesPerRow, context, new Allowance(context, round));
  }

  public HeldRows(
      List<SqlType> types, int scratchBytesPerRow, QueryContext context, Allowance allowance) {
    this.types = types;
    this.scratchBytesPerRow = scratchBytesPerRow;
    this.context = context;
    this.allowance = allowance;
  }

  /// Keeps a copy of `batch`.
  ///
  /// @return false if the rows no longer fit, and should be taken out now
  public boolean add(Batch batch) {
    Batch copy = batch.copy();
    long bytes = copy.sizeBytes();
    synchronized (this) {
      batches.add(copy);
      rowCount += copy.rowCount();
      sizeBytes += bytes;
      // The rows are held twice while they are joined into one batch.
      long peak = sizeBytes + Math.max(sizeBytes, rowCount * scratchBytesPerRow);
      return sizeBytes < MAX_BYTES && rowCount < MAX_ROWS && allowance.covers(peak);
    }
  }

  public synchronized boolean isEmpty() {
    return rowCount == 0;
  }

  /// Takes all the rows out as one batch. They stay charged until [#release].
  public synchronized Batch take() {
    int count = (int) rowCount;
    List<Batch> all = drain();
    if (all.size() == 1) {
      return all.getFirst();
    }
    var columns = new Vector[types.size()];
    IntConsumer concatenate =
        column -> {
          var builder = new VectorBuilder(types.get(column), count);
          all.forEach(batch -> builder.append(batch.column(column), 0, batch.rowCount()));
          columns[column] = builder.build();
        };
    if (count < PARALLEL_ROWS) {
      IntStream.range(0, columns.length).forEach(concatenate);
    } else {
      Workers.run(context, columns.length, concatenate);
    }
    return new Batch(count, Arrays.asList(columns));
  }

  /// Takes all the rows out as they came. They stay charged until [#release].
  public synchronized List<Batch> drain() {
    List<Batch> all = List.copyOf(batches);
    batches.clear();
    rowCount = 0;
    sizeBytes = 0;
    return all;
  }

  /// Charges for what was made of the rows, instead of the estimate.
  public synchronized void settle(long bytes) {
    allowance.require(bytes);
  }

  public synchronized void release() {
    allowance.close();
  }
}
