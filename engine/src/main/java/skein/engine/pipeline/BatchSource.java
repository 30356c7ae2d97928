package skein.engine.pipeline;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.Batch;

/// The start of a pipeline. Its readers share the rows out among themselves.
public interface BatchSource extends AutoCloseable {
  /// How many readers can be kept busy; 1 if the order of the rows matters.
  int maxReaders();

  /// Called once by each worker, on its own thread.
  Reader open();

  /// Called once, when no more rows are wanted: at the end, early, or without any being read.
  @Override
  default void close() {}

  /// One worker's end of a source.
  interface Reader {
    /// A batch of any size, valid until the next call, or null at the end. It may wait, but must
    /// throw soon after the query is cancelled.
    @Nullable Batch next();
  }

  /// A source of rows that are already in memory, in their order.
  static BatchSource of(List<Batch> batches) {
    Iterator<Batch> remaining = batches.iterator();
    return of(() -> remaining.hasNext() ? remaining.next() : null);
  }

  /// A source of the rows that `reader` has left.
  static BatchSource of(Reader reader) {
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return 1;
      }

      @Override
      public Reader open() {
        return reader;
      }
    };
  }
}
