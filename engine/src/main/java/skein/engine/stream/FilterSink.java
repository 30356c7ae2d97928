package skein.engine.stream;

import skein.engine.kernel.Selection;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Passes on the rows for which a condition is true.
public record FilterSink(Selection selection, BatchSink sink) implements BatchSink {
  @Override
  public Writer open() {
    Selection.Selector selector = selection.open();
    var numbers = new VectorBuffer();
    var buffer = new BatchBuffer();
    return new Relay(sink) {
      @Override
      public boolean accept(Batch batch) {
        int[] selected = numbers.entries(batch.rowCount());
        int count = selector.select(batch, selected);
        return count == 0
            || downstream.accept(
                count == batch.rowCount() ? batch : buffer.pick(batch, Rows.of(selected, count)));
      }
    };
  }
}
