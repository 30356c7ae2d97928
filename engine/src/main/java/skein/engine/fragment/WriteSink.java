package skein.engine.fragment;

import skein.engine.pipeline.BatchSink;

/// The work of a [PlanNode.Write], which passes rows on to the sink that it was made with.
public interface WriteSink extends BatchSink {
  /// Called on the fragment's thread once the input has ended and every writer has finished.
  default void complete() {}
}
