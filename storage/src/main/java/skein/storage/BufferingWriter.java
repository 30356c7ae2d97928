package skein.storage;

import static com.google.common.base.Preconditions.checkState;

import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.engine.memory.MemoryAccount;
import skein.engine.vector.Batch;
import skein.storage.part.RowBuffer;

/// Collects one worker's rows until they fill a row group, or memory runs short.
final class BufferingWriter implements Insertion.Writer {
  /// The charge to the query moves in steps, since many workers share its account.
  private static final long CHARGE_STEP_BYTES = 64 << 10;

  private final NewRows insertion;
  private final WriteMemory memory;
  private final MemoryAccount.Reservation reservation;
  private @Nullable RowBuffer buffer;
  private volatile long heldBytes;
  private boolean finished;

  BufferingWriter(NewRows insertion, WriteMemory memory, MemoryAccount.Reservation reservation) {
    this.insertion = insertion;
    this.memory = memory;
    this.reservation = reservation;
  }

  @Override
  public void write(Batch batch) {
    orFail(() -> buffer(batch).append(batch));
    memory.makeRoom();
  }

  @Override
  public void write(Batch batch, int[] rows, int count) {
    orFail(() -> buffer(batch).append(batch, rows, count));
    memory.makeRoom();
  }

  @Override
  public void finish() {
    orFail(
        () -> {
          Batch rows = buffer == null ? null : buffer.take();
          if (rows != null) {
            insertion.writeLast(rows);
          }
          finished = true;
        });
  }

  synchronized boolean isFinished() {
    return finished;
  }

  long heldBytes() {
    return heldBytes;
  }

  /// For any thread. The writer's own worker hears of a failure at its next call.
  void writeEarly() {
    try {
      orFail(this::flush);
    } catch (SqlError _) {
      // The insertion has it.
    }
  }

  /// Drops the rows that are held.
  synchronized void abandon() {
    buffer = null;
    account();
  }

  private RowBuffer buffer(Batch first) {
    checkState(!finished, "the writer has finished");
    if (buffer == null) {
      buffer = insertion.buffer(first.columns().size());
    }
    return buffer;
  }

  private void flush() {
    if (buffer != null) {
      buffer.flush();
    }
  }

  /// A writer that fails has lost rows, so its insertion must never be complete.
  private synchronized void orFail(Runnable step) {
    try {
      insertion.checkOpen();
      step.run();
      try {
        account();
      } catch (SqlError e) {
        // The queries' memory is used up, which a writer answers by holding less.
        flush();
        account();
      }
    } catch (RuntimeException | Error e) {
      abandon();
      throw insertion.fail(SqlError.from(e));
    }
  }

  private void account() {
    long bytes = buffer == null ? 0 : buffer.sizeBytes();
    memory.resize(this, heldBytes, bytes);
    heldBytes = bytes;
    reservation.resize(bytes / CHARGE_STEP_BYTES * CHARGE_STEP_BYTES);
  }
}
