package skein.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.storage.index.IndexKey;
import skein.storage.log.LogRecord.Change;
import skein.storage.log.LogRecord.Prepare;
import skein.storage.part.Part;
import skein.storage.stash.StashRun;
import skein.storage.state.Ledger;
import skein.storage.state.Pending;
import skein.storage.state.Pinned;

/// A transaction in one shard, from its beginning to its outcome. Its monitor orders the steps that
/// change its rows, and is never held while it waits for another transaction.
final class Transaction implements ShardTransaction {
  /// A report and not an error, since every transaction ends with it and few ever throw it.
  static final SqlError.Report NOT_OPEN =
      SqlError.of(SqlState.SERIALIZATION_FAILURE, "the transaction is not open on this shard")
          .hint("It was aborted, or the segment restarted. Run it again.")
          .report();

  private final ShardServices shard;
  private final Ledger ledger;
  private final Pending pending;
  private final DraftRows rows;
  private final Lock completing = new ReentrantLock();

  /// The stashed rows of insertions that are not complete.
  private final AtomicLong heldBytes = new AtomicLong();

  private final AtomicInteger rollbacks = new AtomicInteger();
  private final Set<Long> indexedTables = ConcurrentHashMap.newKeySet();
  private volatile SqlError.@Nullable Report closedBy;

  // Guarded by this.
  private final Set<NewRows> insertions = new LinkedHashSet<>();
  private final Map<Long, Table> definitions = new HashMap<>();
  private boolean isPrepared;

  Transaction(Pending pending, ShardServices shard) {
    this.shard = shard;
    this.ledger = shard.ledger();
    this.pending = pending;
    rows = new DraftRows(pending, ledger, shard.thresholds().transactionStashBytes());
    isPrepared = pending.isPrepared();
    closedBy = isPrepared ? NOT_OPEN : null;
  }

  String name() {
    return pending.name();
  }

  Pending pending() {
    return pending;
  }

  /// Held while an insertion is completed, so that each check sees the rows of those before it.
  Lock completing() {
    return completing;
  }

  @Override
  public synchronized Insertion insert(Table table, int command) {
    checkOpen();
    ledger.parts().directory().check();
    var insertion = new NewRows(this, shard, table, command);
    insertions.add(insertion);
    return insertion;
  }

  /// Whether an insertion may keep so many more bytes in memory until it is complete.
  boolean tryHold(long bytes) {
    if (heldBytes.addAndGet(bytes) <= shard.thresholds().transactionStashBytes()) {
      return true;
    }
    letGo(bytes);
    return false;
  }

  void letGo(long bytes) {
    heldBytes.addAndGet(-bytes);
  }

  /// Takes over the rows of an insertion.
  synchronized void add(NewRows insertion, List<Part> parts, @Nullable StashRun stashed) {
    insertion.checkOpen();
    if (!parts.isEmpty() || stashed != null) {
      rows.add(insertion.table().id(), insertion.command(), parts, stashed);
      definitions.put(insertion.table().id(), insertion.table());
    }
    insertions.remove(insertion);
  }

  /// Hides the rows whose keys were being checked.
  void withdrawKeys(long tableId) {
    ledger.edit(_ -> pending.edit(tableId, draft -> draft.withChecking(List.of())));
    pending.released();
  }

  @Override
  public void claim(RowClaim claim, long[] rowIds, int count, RowClaim.Outcome[] outcomes) {
    int rollbacksBefore = rollbacks.get();
    Runnable checkRunning =
        () -> {
          checkOpen();
          if (rollbacks.get() != rollbacksBefore) {
            throw rolledBack();
          }
        };
    var claims = new RowClaims(claim, rowIds, count, outcomes);
    while (true) {
      Optional<RowClaims.Holder> holder =
          ledger.read(
              state -> {
                checkRunning.run();
                return claims.advance(state, pending);
              });
      if (holder.isEmpty()) {
        return;
      }
      await(
          holder.get().transaction(),
          holder.get().nextRelease(),
          claim.table().id(),
          checkRunning,
          claim.waiter());
    }
  }

  /// Waits until `holder` gives something up, or this transaction does.
  ///
  /// @param checkRunning throws if the waiting command has been undone already
  void await(
      String holder,
      CompletableFuture<?> release,
      long tableId,
      Runnable checkRunning,
      LockWait.Waiter waiter) {
    CompletableFuture<?> over = CompletableFuture.anyOf(release, pending.nextRelease());
    checkRunning.run();
    if (!over.isDone()) {
      waiter.await(new LockWait(name(), holder, tableId, over));
    }
  }

  @Override
  public void buildIndexes(Table table, List<Index> indexes, Cancellation cancellation) {
    checkOpen();
    indexedTables.add(table.id());
    try (Pinned latest = ledger.read(state -> new Pinned(state, table.id(), _ -> true))) {
      for (Index index : indexes) {
        IndexKey key = IndexKey.of(table, index);
        for (Part part : latest.parts()) {
          cancellation.check();
          var _ = part.index(key);
        }
        if (index.isUnique()) {
          checkUnique(latest, index, key, cancellation);
        }
      }
    }
  }

  private void checkUnique(Pinned latest, Index index, IndexKey key, Cancellation cancellation) {
    Function<Clashes.Duplicate, SqlError> refusal =
        duplicate ->
            SqlError.of(
                    SqlState.UNIQUE_VIOLATION, "could not create unique index \"%s\"", index.name())
                .context("%s is duplicated.", duplicate.describe(key));
    var _ = new Clashes(latest, name(), List.of()).ofAllRows(key, cancellation, refusal);
    if (latest.uncommitted().stream()
        .anyMatch(other -> !other.transaction().equals(name()) && other.draft().writes())) {
      throw RowClaims.writeConflict();
    }
  }

  /// Whether the table may have an index that only this transaction knows of.
  boolean hasIndexed(long tableId) {
    return indexedTables.contains(tableId);
  }

  @Override
  public void rollbackTo(int command) {
    try {
      undo(command);
    } finally {
      pending.released();
    }
  }

  private synchronized void undo(int command) {
    checkOpen();
    rollbacks.incrementAndGet();
    for (NewRows insertion : List.copyOf(insertions)) {
      if (insertion.command() >= command) {
        insertion.discard(rolledBack());
        insertions.remove(insertion);
      }
    }
    try {
      rows.rollbackTo(command);
    } catch (RuntimeException | Error e) {
      close(SqlError.from(e).report());
      throw SqlError.from(e);
    }
  }

  /// Returns before the record is durable.
  synchronized void prepare() {
    if (isPrepared) {
      return;
    }
    checkOpen();
    try {
      insertions.forEach(NewRows::checkUnused);
      // Closed first, so that no claim gets in after the drafts are read.
      close(NOT_OPEN);
      var changes = new ArrayList<Change>();
      rows.drafts()
          .forEach(
              (tableId, draft) -> {
                if (draft.writes()) {
                  changes.add(draft.toChange(tableId));
                }
              });
      if (changes.stream().anyMatch(change -> !change.parts().isEmpty())) {
        ledger.parts().directory().sync();
      }
      if (!changes.isEmpty()) {
        var record = new Prepare(name(), ledger.parts().rowIds().next(), changes);
        ledger.changeLazily(_ -> Optional.of(record));
      }
    } catch (RuntimeException | Error e) {
      close(SqlError.from(e).report());
      throw SqlError.from(e);
    }
    isPrepared = true;
  }

  synchronized boolean isPrepared() {
    return isPrepared;
  }

  /// The tables that it inserted into, as it knew them.
  synchronized List<Table> definitions() {
    return List.copyOf(definitions.values());
  }

  /// Refuses all further work. The drafts stay until the outcome.
  synchronized void close(SqlError.Report reason) {
    if (closedBy == null) {
      closedBy = reason;
    }
    insertions.forEach(insertion -> insertion.discard(SqlError.of(reason)));
    insertions.clear();
  }

  private void checkOpen() {
    SqlError.Report reason = closedBy;
    if (reason != null) {
      throw SqlError.of(reason);
    }
  }

  private static SqlError rolledBack() {
    return SqlError.of(SqlState.SERIALIZATION_FAILURE, "the statement was rolled back");
  }
}
