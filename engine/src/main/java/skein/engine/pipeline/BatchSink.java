package skein.engine.pipeline;

import skein.engine.vector.Batch;

/// Where a pipeline's rows go. Whoever made the sink learns of the end, or of a failure, from the
/// call that ran the pipeline.
public interface BatchSink {
  /// Called once by each worker, on its own thread. Several pipelines may feed one sink in turn.
  Writer open();

  /// One worker's end of a sink.
  interface Writer {
    /// Takes a batch that is not empty and is valid only during the call. It may wait, but must
    /// throw soon after the query is cancelled.
    ///
    /// @return false if no more rows are wanted
    boolean accept(Batch batch);

    /// Called after this worker's last batch, unless the query failed.
    default void finish() {}
  }
}
