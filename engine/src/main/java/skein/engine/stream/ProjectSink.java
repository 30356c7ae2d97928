package skein.engine.stream;

import java.io.Writer;
import skein.core.settings.Settings;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// Passes on columns computed from each row. Computed text can be of any size, so it is made for
/// only as many rows at once as kept the last batch small.
public record ProjectSink(Projection projection, BatchSink sink) implements BatchSink {
  private static final long MAX_TEXT_BYTES = 4 << 20;
  private static final int GROWTH = 8;

  @Override
  public Writer open() {
    Projection.Projector projector = projection.open();
    return new Relay(sink) {
      private final BatchBuffer buffer = new BatchBuffer();
      private int maxRows = projection.makesText() ? 1 : Settings.MAX_BATCH_ROWS;

      @Override
      public boolean accept(Batch batch) {
        boolean wanted = true;
        for (int first = 0; wanted && first < batch.rowCount(); ) {
          int count = Math.min(maxRows, batch.rowCount() - first);
          wanted =
              downstream.accept(projector.project(buffer.pick(batch, Rows.range(first, count))));
          long fitting = count * MAX_TEXT_BYTES / Math.max(1, projector.textBytes());
          maxRows = Math.clamp(fitting, 1, Math.min(GROWTH * maxRows, Settings.MAX_BATCH_ROWS));
          first += count;
        }
        return wanted;
      }
    };
  }
}
