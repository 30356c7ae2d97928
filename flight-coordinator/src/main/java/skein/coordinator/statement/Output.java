package skein.coordinator.statement;

import java.io.Writer;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;

/// Where a statement's rows go. A statement can be tried again only if the rows of its last attempt
/// can be taken back.
interface Output extends BatchSink {
  /// For a client that wants only the count.
  Output DISCARD =
      new Output() {
        @Override
        public Writer open() {
          return _ -> true;
        }

        @Override
        public int batchCount() {
          return 0;
        }
      };

  int batchCount();

  /// Takes back all but the first batches, and returns whether it could.
  default boolean truncate(int batchCount) {
    return batchCount() == batchCount;
  }

  /// Passes rows on as they come.
  static Output streaming(BatchSink client) {
    return new Output() {
      private volatile boolean hasSent;

      @Override
      public Writer open() {
        Writer writer = client.open();
        return new Writer() {
          @Override
          public boolean accept(Batch batch) {
            hasSent = true;
            return writer.accept(batch);
          }

          @Override
          public void finish() {
            writer.finish();
          }
        };
      }

      @Override
      public int batchCount() {
        return hasSent ? 1 : 0;
      }
    };
  }
}
