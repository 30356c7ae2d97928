package skein.engine.pipeline;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import skein.engine.vector.Batch;
import skein.engine.vector.Rows;

/// Rows in memory, which readers take by ranges.
public final class RangeSource implements BatchSource {
  /// Fewer batches than this are not worth starting a worker for.
  private static final int BATCHES_PER_READER = 4;

  /// One worker's way to turn a range into a batch, which may be empty.
  public interface RangeReader {
    Batch read(Rows range);
  }

  private final int rowCount;
  private final int batchRows;
  private final boolean ordered;
  private final Supplier<RangeReader> readers;
  private final AtomicLong next = new AtomicLong();

  public RangeSource(
      int rowCount, boolean ordered, QueryContext context, Supplier<RangeReader> readers) {
    this.rowCount = rowCount;
    this.batchRows = context.settings().batchRows();
    this.ordered = ordered;
    this.readers = readers;
  }

  @Override
  public int maxReaders() {
    return ordered ? 1 : 1 + rowCount / batchRows / BATCHES_PER_READER;
  }

  @Override
  public Reader open() {
    RangeReader reader = readers.get();
    return () -> {
      long first = next.getAndAdd(batchRows);
      return first < rowCount
          ? reader.read(Rows.range((int) first, (int) Math.min(batchRows, rowCount - first)))
          : null;
    };
  }
}
