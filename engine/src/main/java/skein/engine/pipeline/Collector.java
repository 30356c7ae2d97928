package skein.engine.pipeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import skein.core.type.SqlType;
import skein.engine.memory.MemoryAccount;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// A sink that keeps all its rows, charged to the query until it is closed.
public final class Collector implements BatchSink, AutoCloseable {
  private static final int PARALLEL_ROWS = 16_384;

  private final List<SqlType> types;
  private final QueryContext context;
  private final MemoryAccount.Reservation reservation;
  private final List<Batch> batches = new ArrayList<>();
  private long rowCount;
  private long sizeBytes;

  public Collector(List<SqlType> types, QueryContext context) {
    this.types = types;
    this.context = context;
    this.reservation = context.memory().reservation();
  }

  @Override
  public Writer open() {
    return batch -> {
      Batch copy = batch.copy();
      keep(copy, copy.sizeBytes());
      return true;
    };
  }

  private synchronized void keep(Batch batch, long bytes) {
    batches.add(batch);
    rowCount += batch.rowCount();
    sizeBytes += bytes;
    reservation.resize(sizeBytes);
  }

  /// All the rows as one batch. Called once, after the last writer has finished.
  public synchronized Batch rows() {
    if (batches.size() == 1) {
      return batches.getFirst();
    }
    int count = VectorBuilder.checkedRowCount(rowCount);
    reservation.resize(2 * sizeBytes);
    var columns = new Vector[types.size()];
    IntConsumer concatenate =
        column -> {
          var builder = new VectorBuilder(types.get(column), count);
          batches.forEach(batch -> builder.append(batch.column(column), 0, batch.rowCount()));
          columns[column] = builder.build();
        };
    if (count < PARALLEL_ROWS) {
      IntStream.range(0, columns.length).forEach(concatenate);
    } else {
      Workers.run(context, columns.length, concatenate);
    }
    batches.clear();
    reservation.resize(sizeBytes);
    return new Batch(count, Arrays.asList(columns));
  }

  @Override
  public void close() {
    reservation.close();
  }
}
