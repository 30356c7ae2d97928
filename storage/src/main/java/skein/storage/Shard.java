package skein.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;
import skein.storage.disk.ShardDirectory;
import skein.storage.log.LogRecord.Abort;
import skein.storage.log.LogRecord.Commit;
import skein.storage.log.LogRecord.DropTable;
import skein.storage.log.LogRecord.ObjectDeleted;
import skein.storage.part.PartDirectory;
import skein.storage.state.Ledger;
import skein.storage.state.NewRows;
import skein.storage.state.Pinned;
import skein.storage.state.ShardState;

/// The [ShardStore]: open transactions and background work around a [Ledger].
final class Shard implements ShardStore {
  private final ShardDirectory directory;
  private final WriteMemory writeMemory;
  private final Thresholds thresholds;
  private final Ledger ledger;
  private final Rewriter rewriter;
  private final Maintenance maintenance;
  private final TableLocks locks = new TableLocks();
  private final Map<String, Transaction> transactions = new ConcurrentHashMap<>();

  /// Recovers the shard, and leaves its [#maintenance] to be started.
  Shard(Path path, StorageContext context, Thresholds thresholds) {
    this.thresholds = thresholds;
    writeMemory = context.writeMemory();
    directory = new ShardDirectory(context.disk(), path);
    ledger = Ledger.recover(new PartDirectory(directory, context.cache(), context.coldOpener()));
    rewriter = new Rewriter(ledger);
    maintenance = new Maintenance(ledger, rewriter, locks, thresholds);
  }

  Maintenance maintenance() {
    return maintenance;
  }

  @Override
  public ShardTransaction begin(String transaction) {
    var _ =
        transactions.computeIfAbsent(
            transaction,
            _ ->
                ledger.read(state -> state.prepared().containsKey(transaction))
                    ? null
                    : new Transaction(transaction, ledger, writeMemory, thresholds));
    return new ShardTransaction() {
      @Override
      public Insertion insert(Table table, int command) {
        throw SqlError.unsupported("a command");
      }

      @Override
      public void claim(RowClaim claim, long[] rowIds, int count, RowClaim.Outcome[] outcomes) {
        throw SqlError.unsupported("a claim");
      }

      @Override
      public void buildIndexes(Table table, List<Index> indexes, Cancellation cancellation) {
        throw SqlError.unsupported("an index");
      }

      @Override
      public void rollbackTo(int command) {
        throw SqlError.unsupported("a command");
      }
    };
  }

  @Override
  public ShardWriter writer(String transaction, MemoryAccount memory) {
    directory.check();
    Transaction open = transactions.get(transaction);
    if (open == null) {
      throw Transaction.notOpen(transaction);
    }
    return open.openWriter(memory);
  }

  @Override
  public void prepare(String transaction) {
    Transaction open = transactions.get(transaction);
    if (open != null) {
      open.prepare();
      transactions.remove(transaction);
    } else if (!ledger.read(state -> state.prepared().containsKey(transaction))) {
      throw Transaction.notOpen(transaction);
    }
  }

  @Override
  public void commit(String transaction, long timestamp) {
    var tableIds = new ArrayList<Long>();
    ledger.change(
        state -> {
          List<NewRows> written = state.prepared().get(transaction);
          if (written == null) {
            return Optional.empty();
          }
          written.forEach(rows -> tableIds.add(rows.tableId()));
          return Optional.of(new Commit(transaction, timestamp));
        });
    if (tableIds.isEmpty() && transactions.containsKey(transaction)) {
      throw SqlError.of(SqlState.INTERNAL_ERROR, "transaction %s was not prepared", transaction);
    }
    maintenance.changed(tableIds);
  }

  @Override
  public void abort(String transaction) {
    Transaction open = transactions.remove(transaction);
    if (open != null) {
      var _ = open.discard(Transaction.notOpen(transaction));
    }
    ledger.change(
        state ->
            state.prepared().containsKey(transaction)
                ? Optional.of(new Abort(transaction))
                : Optional.empty());
    maintenance.changed(List.of());
  }

  @Override
  public List<String> inDoubt() {
    return ledger.read(state -> List.copyOf(state.prepared().keySet()));
  }

  @Override
  public long highestTimestamp() {
    return ledger.read(ShardState::highestTimestamp);
  }

  @Override
  public TableRead read(long tableId, long snapshot, Predicate<String> isCommitted) {
    record Read(List<RowGroup> rowGroups, Pinned table) implements TableRead {
      @Override
      public void close() {
        table.close();
      }
    }
    Pinned table = Pinned.of(ledger, tableId);
    try {
      List<RowGroup> groups = table.committed().rowGroupsAt(snapshot);
      for (Pinned.InDoubt inDoubt : table.inDoubt()) {
        if (isCommitted.test(inDoubt.transaction())) {
          groups = Stream.concat(groups.stream(), inDoubt.rows().rowGroups().stream()).toList();
        }
      }
      return new Read(groups, table);
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  @Override
  public List<TableInfo> tables() {
    return ledger.read(state -> new TreeMap<>(state.tables())).entrySet().stream()
        .map(table -> TableInfo.of(table.getKey(), table.getValue()))
        .toList();
  }

  @Override
  public TableStatistics statistics(long tableId) {
    try (Pinned table = Pinned.of(ledger, tableId)) {
      return table.committed().statistics();
    }
  }

  @Override
  public void dropTable(long tableId) {
    ledger.change(
        state ->
            state.table(tableId).isEmpty()
                ? Optional.empty()
                : Optional.of(new DropTable(tableId)));
  }

  @Override
  public void advanceFloor(long timestamp) {
    rewriter.advanceFloor(timestamp);
  }

  @Override
  public TableRewrite rewrite(Table table) {
    Runnable unlock =
        () -> {
          locks.unlock(table.id());
          maintenance.changed(List.of(table.id()));
        };
    locks.lock(table.id());
    try {
      var never = new Cancellation();
      rewriter.flushStash(table.id(), never);
      // Bounded, because writers may keep adding small parts.
      int merges = ledger.read(state -> state.table(table.id()).parts().size());
      while (merges > 0 && rewriter.merge(table.id(), MergePolicy::thorough, never)) {
        merges--;
      }
      return new TierMove(table, ledger, rewriter, unlock);
    } catch (RuntimeException | Error e) {
      unlock.run();
      throw e;
    }
  }

  @Override
  public void collectColdObjects(Consumer<String> delete) {
    RuntimeException failure = null;
    for (String location : ledger.read(ShardState::strayObjects)) {
      if (!ledger.parts().heldObjects().contains(location)) {
        // One store that cannot be reached must not keep the objects of the others.
        try {
          delete.accept(location);
        } catch (RuntimeException e) {
          failure = failure == null ? e : failure;
          continue;
        }
        ledger.record(new ObjectDeleted(location));
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public @Nullable SqlError failure() {
    return directory.failure();
  }

  @Override
  public void close() {
    maintenance.close();
    var closing = SqlError.of(SqlState.ADMIN_SHUTDOWN, "the shard is closing");
    transactions.values().forEach(open -> open.discard(closing));
    transactions.clear();
    ledger.close();
  }
}
