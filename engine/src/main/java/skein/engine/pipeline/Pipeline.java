package skein.engine.pipeline;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// Moves the rows of a source into a sink, on as many workers as the source can keep busy.
public final class Pipeline {

  private final BatchSource source;
  private final BatchSink sink;
  private final QueryContext context;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Pipeline(BatchSource source, BatchSink sink, QueryContext context) {
    this.source = source;
    this.sink = sink;
    this.context = context;
  }

  /// Closes `source`. The sink gets batches of at most the session's batch size.
  ///
  /// @return false if the sink wants no more rows
  public static boolean run(BatchSource source, BatchSink sink, QueryContext context) {
    var pipeline = new Pipeline(source, sink, context);
    try {
      Workers.run(
          context, Math.clamp(source.maxReaders(), 1, context.workers()), _ -> pipeline.work());
      return !pipeline.closed.get();
    } finally {
      pipeline.close();
    }
  }

  private void work() {
    BatchSink.Writer writer = sink.open();
    var buffer = new BatchBuffer();
    int batchRows = context.settings().batchRows();

    BatchSource.Reader reader = unlessClosed(source::open);
    Batch batch;
    while (reader != null && (batch = unlessClosed(reader::next)) != null) {
      Turns.giveWay(context.cancellation());
      for (int first = 0; first < batch.rowCount() && !closed.get(); first += batchRows) {
        var rows = Rows.range(first, Math.min(batchRows, batch.rowCount() - first));
        if (!writer.accept(buffer.pick(batch, rows))) {
          // Closing now wakes the workers that wait for rows.
          close();
        }
      }
    }
    context.cancellation().check();
    writer.finish();
  }

  /// A read that fails because another worker has closed the source is not an error.
  private <T> @Nullable T unlessClosed(Supplier<@Nullable T> read) {
    try {
      return closed.get() ? null : read.get();
    } catch (RuntimeException failure) {
      if (closed.get()) {
        return null;
      }
      throw failure;
    }
  }

  private void close() {
    if (!closed.getAndSet(true)) {
      source.close();
    }
  }
}
