package skein.storage;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.memory.MemoryAccount.Reservation;
import skein.engine.vector.Batch;
import skein.storage.Transaction.Target;
import skein.storage.part.RowBuffer;

/// Collects rows for each table until they fill a row group. When it holds more than its share of
/// memory, it writes the fullest buffers early; merges later mend the short groups.
final class BufferingWriter implements ShardWriter {
  /// The charge to the query moves in steps, since many workers share its account.
  private static final long CHARGE_STEP_BYTES = 64 << 10;

  private record TableBuffer(Target target, RowBuffer rows) {}

  private final Transaction transaction;
  private final WriteMemory memory;
  private final Reservation reservation;
  private final Map<Long, TableBuffer> buffers = new LinkedHashMap<>();
  private long heldBytes;
  private boolean finished;

  BufferingWriter(Transaction transaction, WriteMemory memory, Reservation reservation) {
    this.transaction = transaction;
    this.memory = memory;
    this.reservation = reservation;
  }

  @Override
  public void write(Table table, Batch batch) {
    orDiscard(() -> append(table, batch, buffer -> buffer.append(batch)));
  }

  @Override
  public void write(Table table, Batch batch, int[] rows, int count) {
    orDiscard(() -> append(table, batch, buffer -> buffer.append(batch, rows, count)));
  }

  @Override
  public void finish() {
    orDiscard(
        () -> {
          for (TableBuffer buffer : buffers.values()) {
            Batch rows = buffer.rows().take();
            if (rows != null) {
              transaction.writeLast(buffer.target(), rows);
            }
          }
          transaction.writerFinished();
          end();
        });
  }

  private void append(Table table, Batch batch, Consumer<RowBuffer> append) {
    checkArgument(batch.columns().size() == table.columns().size(), "a batch lacks columns");
    RowBuffer rows = buffers.computeIfAbsent(table.id(), _ -> open(table)).rows();
    heldBytes -= rows.sizeBytes();
    append.accept(rows);
    heldBytes += rows.sizeBytes();
    long shareBytes = memory.shareBytes();
    if (heldBytes > shareBytes) {
      shrinkTo(shareBytes - shareBytes / 8);
    }
    while (!tryCharge()) {
      shrinkTo(heldBytes / 2);
    }
  }

  private TableBuffer open(Table table) {
    Target target = transaction.target(table);
    return new TableBuffer(target, RowBuffer.of(target.layout(), target.parts()));
  }

  private void shrinkTo(long limitBytes) {
    Iterator<RowBuffer> fullestFirst =
        buffers.values().stream()
            .map(TableBuffer::rows)
            .sorted(Comparator.comparingLong(RowBuffer::sizeBytes).reversed())
            .iterator();
    while (heldBytes > limitBytes) {
      RowBuffer rows = fullestFirst.next();
      heldBytes -= rows.sizeBytes();
      rows.flush();
    }
  }

  /// False if the queries' memory is used up, which a writer answers by holding less.
  private boolean tryCharge() {
    try {
      reservation.resize(heldBytes / CHARGE_STEP_BYTES * CHARGE_STEP_BYTES);
      return true;
    } catch (SqlError e) {
      if (e.state() != SqlState.OUT_OF_MEMORY) {
        throw e;
      }
      return false;
    }
  }

  /// A writer that fails has lost rows, so its transaction must never be prepared.
  private void orDiscard(Runnable step) {
    checkState(!finished, "the writer has finished");
    try {
      transaction.checkOpen();
      step.run();
    } catch (RuntimeException | Error e) {
      end();
      throw transaction.discard(SqlError.from(e));
    }
  }

  private void end() {
    finished = true;
    buffers.clear();
    reservation.close();
  }
}
