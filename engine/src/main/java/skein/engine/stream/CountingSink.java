package skein.engine.stream;

import java.util.concurrent.atomic.AtomicLong;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;

/// Counts the rows that pass.
public final class CountingSink implements BatchSink {
  private final BatchSink sink;
  private final AtomicLong total = new AtomicLong();

  public CountingSink(BatchSink sink) {
    this.sink = sink;
  }

  /// The rows of the writers that have finished.
  public long rows() {
    return total.get();
  }

  @Override
  public Writer open() {
    return new Relay(sink) {
      private long rows;

      @Override
      public boolean accept(Batch batch) {
        rows += batch.rowCount();
        return downstream.accept(batch);
      }

      @Override
      public void finish() {
        total.addAndGet(rows);
        super.finish();
      }
    };
  }
}
