package skein.segment.shard;

import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;

/// One worker's writer to a sink that follows a write. The write goes on when that wants no more.
final class Follower {
  private final BatchSink.Writer writer;
  private boolean wantsRows = true;

  Follower(BatchSink sink) {
    writer = sink.open();
  }

  void pass(Batch batch) {
    if (wantsRows && batch.rowCount() > 0) {
      wantsRows = writer.accept(batch);
    }
  }

  boolean wantsRows() {
    return wantsRows;
  }

  void finish() {
    writer.finish();
  }
}
