package skein.engine.spill;

import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import skein.engine.pipeline.BatchSource;
import skein.engine.vector.Batch;

/// A sequence of pages in a [SpillFile]. It is written first, and then read any number of times.
public final class Run {
  private final SpillFile file;
  private final List<SpillFile.Page> pages = new ArrayList<>();
  private long rowCount;

  public Run(SpillFile file) {
    this.file = file;
  }

  /// Any thread may call.
  public void append(Batch batch) {
    SpillFile.Page page = file.write(batch);
    synchronized (this) {
      pages.add(page);
      rowCount += page.rowCount();
    }
  }

  public synchronized long rowCount() {
    return rowCount;
  }

  /// The rows in any order.
  public BatchSource source() {
    return source(Integer.MAX_VALUE);
  }

  /// The rows in the order in which they were written.
  public BatchSource sourceInOrder() {
    return source(1);
  }

  private synchronized BatchSource source(int maxReaders) {
    List<SpillFile.Page> all = List.copyOf(pages);
    var next = new AtomicInteger();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return Math.min(maxReaders, all.size());
      }

      @Override
      public Reader open() {
        return () -> {
          int index = next.getAndIncrement();
          return index < all.size() ? file.read(all.get(index)) : null;
        };
      }
    };
  }
}
