package skein.engine.spill;

import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// Rows that are written first and then read any number of times. Those that outgrow memory go to
/// disk. One reader gets them in the order in which they were added.
public final class Spool implements BatchSink, AutoCloseable {
  /// The objects around a column's values, which count where batches are tiny.
  private static final int COLUMN_OVERHEAD_BYTES = 64;

  /// Fewer batches than this are not worth starting a worker for.
  private static final int BATCHES_PER_READER = 4;

  private final Allowance allowance;
  private final SpillFile file;
  private final List<Batch> held = new ArrayList<>();
  private @Nullable Run spilled;
  private long heldBytes;

  public Spool(QueryContext context) {
    this.allowance = new Allowance(context, 0);
    this.file = new SpillFile(context);
  }

  @Override
  public Writer open() {
    return this::add;
  }

  private synchronized boolean add(Batch batch) {
    if (spilled != null) {
      spilled.append(batch);
      return true;
    }
    held.add(batch.copy());
    heldBytes += held.getLast().sizeBytes() + COLUMN_OVERHEAD_BYTES * (batch.columns().size() + 1L);
    if (!allowance.covers(heldBytes)) {
      spilled = new Run(file);
      held.forEach(spilled::append);
      held.clear();
      allowance.close();
    }
    return true;
  }

  public synchronized boolean isEmpty() {
    return held.isEmpty() && spilled == null;
  }

  /// Called after the last writer has finished.
  public synchronized BatchSource source() {
    if (spilled != null) {
      return spilled.source();
    }
    var next = new AtomicInteger();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return 1 + held.size() / BATCHES_PER_READER;
      }

      @Override
      public Reader open() {
        return () -> {
          int index = next.getAndIncrement();
          return index < held.size() ? held.get(index) : null;
        };
      }
    };
  }

  @Override
  public synchronized void close() {
    allowance.close();
    file.close();
  }
}
