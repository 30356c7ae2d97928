package skein.engine.sort;

import java.io.Reader;
import java.util.List;
import java.util.PriorityQueue;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.pipeline.BatchSource;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;

/// Merges sources whose rows each come in order.
public final class MergeSource implements BatchSource {
  private final List<BatchSource> sources;
  private final List<SqlType> types;
  private final RowOrder order;
  private final int batchRows;

  public MergeSource(
      List<BatchSource> sources, List<SqlType> types, List<SortKey> keys, int batchRows) {
    this.sources = sources;
    this.types = types;
    this.order = new RowOrder(types, keys);
    this.batchRows = batchRows;
  }

  @Override
  public int maxReaders() {
    return 1;
  }

  @Override
  public Reader open() {
    var heads =
        new PriorityQueue<Cursor>(
            (left, right) -> order.compare(left.batch, left.row, right.batch, right.row));
    for (BatchSource source : sources) {
      var cursor = new Cursor(source.open());
      if (cursor.hasRow()) {
        heads.add(cursor);
      }
    }
    return () -> heads.isEmpty() ? null : merge(heads);
  }

  private Batch merge(PriorityQueue<Cursor> heads) {
    var merged = new BatchBuilder(types, 16);
    while (!heads.isEmpty() && merged.rowCount() < batchRows) {
      Cursor least = heads.remove();
      Cursor next = heads.peek();
      int end = least.row + 1;
      int last = Math.min(least.batch.rowCount(), least.row + batchRows - merged.rowCount());
      while (end < last
          && (next == null || order.compare(least.batch, end, next.batch, next.row) <= 0)) {
        end++;
      }
      merged.append(least.batch, least.row, end);
      least.row = end;
      if (least.hasRow()) {
        heads.add(least);
      }
    }
    return merged.build();
  }

  @Override
  public void close() {
    sources.forEach(BatchSource::close);
  }

  private static final class Cursor {
    private final Reader reader;
    private Batch batch = new Batch(0, List.of());
    private int row;

    Cursor(Reader reader) {
      this.reader = reader;
    }

    /// Reads on if the batch is used up.
    boolean hasRow() {
      while (row == batch.rowCount()) {
        Batch next = reader.next();
        if (next == null) {
          return false;
        }
        batch = next;
        row = 0;
      }
      return true;
    }
  }
}
