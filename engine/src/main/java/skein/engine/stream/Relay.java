package skein.engine.stream;

import skein.engine.pipeline.BatchSink;

/// A writer that feeds another, and finishes it in turn.
public abstract class Relay implements BatchSink.Writer {
  protected final BatchSink.Writer downstream;

  protected Relay(BatchSink sink) {
    downstream = sink.open();
  }

  @Override
  public void finish() {
    downstream.finish();
  }
}
