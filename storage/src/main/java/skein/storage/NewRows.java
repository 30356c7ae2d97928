package skein.storage;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.storage.index.IndexKey;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.part.PartSeries;
import skein.storage.part.RowBuffer;
import skein.storage.part.StoredRows;
import skein.storage.stash.StashRun;
import skein.storage.state.ShardState;

/// An [Insertion]. Its rows go to parts, or to the stash if they are few.
final class NewRows implements Insertion {
  private static final SqlError.Report COMPLETE =
      SqlError.of(SqlState.INTERNAL_ERROR, "the insertion is complete").report();

  private final Transaction transaction;
  private final ShardServices shard;
  private final Table table;
  private final int command;
  private final Layout layout;
  private final PartSeries parts;
  private final Queue<BufferingWriter> writers = new ConcurrentLinkedQueue<>();
  private final AtomicReference<SqlError.@Nullable Report> failure = new AtomicReference<>();

  // Guarded by this.
  private @Nullable StashRun stashed;
  private long stashedBytes;

  NewRows(Transaction transaction, ShardServices shard, Table table, int command) {
    this.transaction = transaction;
    this.shard = shard;
    this.table = table;
    this.command = command;
    layout = Layout.of(table);
    parts = new PartSeries(shard.ledger().parts(), layout);
  }

  Table table() {
    return table;
  }

  int command() {
    return command;
  }

  @Override
  public Writer writer(MemoryAccount memory) {
    checkOpen();
    var writer = new BufferingWriter(this, shard.writeMemory(), memory.reservation());
    writers.add(writer);
    return writer;
  }

  RowBuffer buffer(int columnCount) {
    int extra = columnCount - table.columns().size();
    checkArgument(extra == 0 || extra == 1, "a batch has other columns than its table");
    return parts.buffer(columnCount);
  }

  /// Takes a writer's last rows. They are stashed if they are few and all there is.
  void writeLast(Batch rows) {
    if (!tryStash(rows)) {
      parts.write(rows);
    }
  }

  private synchronized boolean tryStash(Batch rows) {
    long bytes = rows.sizeBytes();
    Thresholds thresholds = shard.thresholds();
    boolean fits =
        parts.isEmpty()
            && rows.rowCount() + (stashed == null ? 0 : stashed.rowCount()) <= RowGroup.MAX_ROWS
            && stashedBytes + bytes <= thresholds.insertionStashBytes()
            && shard.ledger().read(ShardState::stashBytes) < thresholds.shardStashBytes()
            && transaction.tryHold(bytes);
    if (fits) {
      boolean hasIds = rows.columns().size() == layout.fields().size();
      Batch named = hasIds ? rows : shard.ledger().parts().rowIds().appendTo(rows);
      stashed = stashed == null ? StashRun.of(layout, named) : stashed.plus(named);
      stashedBytes += bytes;
    }
    return fits;
  }

  private synchronized @Nullable StashRun takeStashed() {
    StashRun run = stashed;
    transaction.letGo(stashedBytes);
    stashed = null;
    stashedBytes = 0;
    return run;
  }

  @Override
  public void complete(
      long snapshot,
      List<List<Integer>> arbiters,
      LockWait.Waiter waiter,
      Cancellation cancellation) {
    complete(
        cancellation,
        fresh ->
            new KeyGuard(transaction, shard.ledger(), table, snapshot, arbiters)
                .check(fresh, this::checkOpen, waiter, cancellation));
  }

  @Override
  public void completeCopy() {
    complete(new Cancellation(), _ -> {});
  }

  private void complete(Cancellation cancellation, Consumer<List<StoredRows>> checkKeys) {
    checkOpen();
    List<Part> written = List.of();
    transaction.completing().lock();
    try {
      checkState(
          writers.stream().allMatch(BufferingWriter::isFinished), "a writer has not finished");
      written = parts.finish();
      for (Part part : written) {
        cancellation.check();
        IndexKey.allOf(table).forEach(part::index);
      }
      StashRun run = takeStashed();
      var fresh = new ArrayList<StoredRows>(written);
      if (run != null) {
        fresh.add(run);
      }
      if (!fresh.isEmpty()) {
        checkKeys.accept(fresh);
      }
      transaction.add(this, written, run);
    } catch (RuntimeException | Error e) {
      transaction.withdrawKeys(table.id());
      written.forEach(Part::release);
      throw fail(SqlError.from(e));
    } finally {
      transaction.completing().unlock();
    }
    failure.set(COMPLETE);
  }

  /// Throws the reason if no more rows can be written.
  void checkOpen() {
    SqlError.Report reason = failure.get();
    if (reason != null) {
      throw SqlError.of(reason);
    }
  }

  /// Throws if rows were given to it that its transaction does not have.
  void checkUnused() {
    checkOpen();
    checkState(writers.isEmpty(), "an insertion into %s is not complete", table.name());
  }

  /// Deletes what was written, and returns the first reason for that.
  SqlError fail(SqlError reason) {
    SqlError.Report earlier = failure.compareAndExchange(null, reason.report());
    parts.discard();
    return earlier == null ? reason : SqlError.of(earlier);
  }

  /// Also frees the memory. Writers that are still running fail.
  void discard(SqlError reason) {
    var _ = fail(reason);
    writers.forEach(BufferingWriter::abandon);
    var _ = takeStashed();
  }
}
