package skein.engine.stream;

import java.io.Writer;
import java.util.List;
import skein.core.type.SqlType;
import skein.engine.key.KeySplitter;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// Deals rows out to lanes by a hash of their keys. Two of them with as many lanes send equal keys
/// the same way. The lanes must want all rows.
public record SplittingSink(List<SqlType> types, List<Integer> keys, List<BatchSink> lanes)
    implements BatchSink {
  @Override
  public Writer open() {
    List<Writer> writers = lanes.stream().map(BatchSink::open).toList();
    if (writers.size() == 1) {
      return writers.getFirst();
    }
    var splitter = new KeySplitter(types, keys, lanes.size(), -1);
    var buffer = new BatchBuffer();
    return new Writer() {
      @Override
      public boolean accept(Batch batch) {
        splitter.split(
            batch,
            (lane, rows, count) ->
                writers.get(lane).accept(buffer.pick(batch, Rows.of(rows, count))));
        return true;
      }

      @Override
      public void finish() {
        writers.forEach(Writer::finish);
      }
    };
  }
}
