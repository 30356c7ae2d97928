package skein.engine.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// A [VectorBuffer] for each column of the batches that one worker makes.
public final class BatchBuffer {
  private final List<VectorBuffer> columns = new ArrayList<>();

  public VectorBuffer column(int index) {
    while (columns.size() <= index) {
      columns.add(new VectorBuffer());
    }
    return columns.get(index);
  }

  /// The chosen rows of `source`, valid until the next call.
  public Batch pick(Batch source, Rows rows) {
    if (rows.isPrefix()) {
      return new Batch(rows.count(), source.columns());
    }
    var picked = new Vector[source.columns().size()];
    for (int index = 0; index < picked.length; index++) {
      picked[index] = column(index).pick(source.column(index), rows);
    }
    return new Batch(rows.count(), Arrays.asList(picked));
  }
}
