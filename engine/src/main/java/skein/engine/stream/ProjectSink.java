package skein.engine.stream;

import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;

/// Passes on columns computed from each row.
public record ProjectSink(Projection projection, BatchSink sink) implements BatchSink {
  @Override
  public Writer open() {
    Projection.Projector projector = projection.open();
    return new Relay(sink) {
      @Override
      public boolean accept(Batch batch) {
        return downstream.accept(projector.project(batch));
      }
    };
  }
}
