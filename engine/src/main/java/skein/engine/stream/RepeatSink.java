package skein.engine.stream;

import java.io.Writer;
import java.util.BitSet;
import java.util.List;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.key.KeyTable;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;

/// Stands before the insert of an ON CONFLICT statement, and drops or refuses each row that repeats
/// an arbiter's key of a row before it. Equal keys are on one segment, because they include the
/// distribution key.
public final class RepeatSink implements BatchSink, AutoCloseable {
  private final List<Key> keys;
  private final boolean drops;
  private final MemoryAccount.Reservation reservation;
  private final BatchSink sink;

  public RepeatSink(PlanNode.Insert insert, QueryContext context, BatchSink sink) {
    Table target = insert.target();
    this.keys =
        insert.arbiters().keys().stream()
            .map(ids -> new Key(ids.stream().map(target::indexOf).toList(), target.types()))
            .toList();
    this.drops = insert.arbiters().dropsRepeats();
    this.reservation = context.memory().reservation();
    this.sink = sink;
  }

  @Override
  public Writer open() {
    var numbers = new VectorBuffer();
    var buffer = new BatchBuffer();
    return new Relay(sink) {
      @Override
      public boolean accept(Batch batch) {
        int[] kept = numbers.entries(batch.rowCount());
        int count = select(batch, kept);
        return count == 0
            || downstream.accept(
                count == batch.rowCount() ? batch : buffer.pick(batch, Rows.of(kept, count)));
      }
    };
  }

  /// A row that is dropped for one key takes none of its other keys, so rows are tried in turn.
  private synchronized int select(Batch batch, int[] kept) {
    long sizeBytes = 0;
    for (Key key : keys) {
      key.number(batch);
      sizeBytes += key.sizeBytes();
    }
    reservation.resize(sizeBytes);
    int count = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      if (take(row)) {
        kept[count++] = row;
      } else if (!drops) {
        throw SqlError.of(
                SqlState.CARDINALITY_VIOLATION,
                "ON CONFLICT DO UPDATE command cannot affect row a second time")
            .hint("Ensure that no rows proposed for insertion have duplicate constrained values.");
      }
    }
    return count;
  }

  private boolean take(int row) {
    for (Key key : keys) {
      if (key.isTaken(row)) {
        return false;
      }
    }
    for (Key key : keys) {
      key.take(row);
    }
    return true;
  }

  @Override
  public void close() {
    reservation.close();
  }

  /// The values that one arbiter has had.
  private static final class Key {
    /// The number of a key with a NULL, which equals no other.
    private static final int INCOMPLETE = -1;

    private final List<Integer> columns;
    private final KeyTable table;
    private final BitSet taken = new BitSet();
    private final VectorBuffer scratch = new VectorBuffer();
    private int[] numbers = {};

    Key(List<Integer> columns, List<SqlType> row) {
      this.columns = columns;
      this.table = KeyTable.forOneWorker(columns.stream().map(row::get).toList());
    }

    void number(Batch batch) {
      Batch values = batch.select(columns);
      numbers = scratch.entries(batch.rowCount());
      table.findOrAdd(values, numbers);
      for (Vector column : values.columns()) {
        boolean[] nulls = column.nulls();
        for (int row = 0; nulls != null && row < batch.rowCount(); row++) {
          numbers[row] = nulls[row] ? INCOMPLETE : numbers[row];
        }
      }
    }

    boolean isTaken(int row) {
      return numbers[row] != INCOMPLETE && taken.get(numbers[row]);
    }

    void take(int row) {
      if (numbers[row] != INCOMPLETE) {
        taken.set(numbers[row]);
      }
    }

    long sizeBytes() {
      return table.sizeBytes() + taken.size() / Byte.SIZE;
    }
  }
}
