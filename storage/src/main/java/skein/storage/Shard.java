package skein.storage;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.Claim;
import skein.engine.pipeline.Cancellation;
import skein.storage.disk.ShardDirectory;
import skein.storage.index.IndexKey;
import skein.storage.log.LogRecord;
import skein.storage.log.LogRecord.Abort;
import skein.storage.log.LogRecord.Commit;
import skein.storage.log.LogRecord.DropTable;
import skein.storage.log.LogRecord.ObjectDeleted;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;
import skein.storage.rewrite.Definitions;
import skein.storage.rewrite.RewriteLocks;
import skein.storage.rewrite.Rewriter;
import skein.storage.rowid.RowIds;
import skein.storage.state.Draft;
import skein.storage.state.Ledger;
import skein.storage.state.Pending;
import skein.storage.state.Pinned;
import skein.storage.state.ShardState;

/// The [ShardStore]: open transactions and background work around a [Ledger].
final class Shard implements ShardStore {
  private final ShardDirectory directory;
  private final Ledger ledger;
  private final ShardServices services;
  private final Rewriter rewriter;
  private final Maintenance maintenance;
  private final Definitions definitions = new Definitions();
  private final RewriteLocks locks = new RewriteLocks();
  private final Map<String, Transaction> transactions = new ConcurrentHashMap<>();

  /// Recovers the shard, and leaves its [#maintenance] to be started.
  Shard(Path path, int shard, StorageContext context, Thresholds thresholds) {
    checkArgument(shard >= 0 && shard <= MAX_SHARD, "there is no shard %s", shard);
    directory = new ShardDirectory(context.disk(), path);
    ledger =
        Ledger.recover(
            new PartDirectory(
                directory,
                context.cache(),
                context.indexCache(),
                context.coldOpener(),
                new RowIds(shard)));
    services = new ShardServices(ledger, context.writeMemory(), thresholds);
    rewriter = new Rewriter(ledger, definitions);
    maintenance = new Maintenance(ledger, rewriter, locks, definitions, thresholds);
    inDoubt().forEach(this::begin);
  }

  Maintenance maintenance() {
    return maintenance;
  }

  @Override
  public ShardTransaction begin(String transaction) {
    return transactions.computeIfAbsent(
        transaction,
        _ -> new Transaction(ledger.read(state -> state.begin(transaction)), services));
  }

  @Override
  public long reserveRowIds(int count) {
    return ledger.parts().rowIds().reserve(count);
  }

  @Override
  public void prepare(String name) {
    directory.check();
    Transaction transaction = transactions.get(name);
    if (transaction == null) {
      throw SqlError.of(Transaction.NOT_OPEN);
    }
    transaction.prepare();
    if (ledger.read(_ -> transaction.pending().isPrepared())) {
      ledger.sync();
    }
  }

  @Override
  public void commit(String name, long timestamp) {
    directory.check();
    Transaction transaction = transactions.get(name);
    if (transaction == null) {
      return;
    }
    if (!transaction.isPrepared()) {
      throw SqlError.of(SqlState.INTERNAL_ERROR, "transaction %s was not prepared", name);
    }
    transaction.definitions().forEach(definitions::saw);
    if (end(transaction, new Commit(name, timestamp))
        && ledger.read(state -> noteCommit(state, transaction.pending()))) {
      maintenance.hurry();
    }
  }

  /// Returns whether background work should start at once.
  private boolean noteCommit(ShardState state, Pending committed) {
    Thresholds thresholds = services.thresholds();
    boolean isUrgent = state.stashBytes() > thresholds.shardStashBytes() / 2;
    for (Map.Entry<Long, Draft> written : committed.drafts().entrySet()) {
      maintenance.changed(written.getKey());
      isUrgent |=
          !written.getValue().parts().isEmpty()
              || thresholds.isStashFull(state.table(written.getKey()));
    }
    return isUrgent;
  }

  @Override
  public void abort(String name) {
    Transaction transaction = transactions.get(name);
    if (transaction != null) {
      transaction.close(Transaction.NOT_OPEN);
      var _ = end(transaction, new Abort(name));
    }
  }

  /// Returns whether `outcome` was logged; it is not if the transaction logged nothing either.
  private boolean end(Transaction transaction, LogRecord outcome) {
    Pending pending = transaction.pending();
    var unlogged = new ArrayList<Part>();
    try {
      ledger.changeLazily(
          state -> {
            if (!state.isPending(pending)) {
              return Optional.empty();
            }
            if (!pending.isPrepared()) {
              unlogged.addAll(state.forget(pending.name()));
              return Optional.empty();
            }
            return Optional.of(outcome);
          });
      transactions.remove(pending.name(), transaction);
      unlogged.forEach(Part::release);
      return pending.isPrepared();
    } finally {
      pending.released();
    }
  }

  @Override
  public void sync() {
    directory.check();
    ledger.sync();
  }

  @Override
  public void checkpoint() {
    ledger.checkpoint();
  }

  @Override
  public List<String> inDoubt() {
    return ledger.read(
        state -> state.pending().stream().filter(Pending::isPrepared).map(Pending::name).toList());
  }

  @Override
  public List<HeldRows> heldRows() {
    var held = new ArrayList<HeldRows>();
    for (Transaction transaction : transactions.values()) {
      ledger
          .read(_ -> new TreeMap<>(transaction.pending().drafts()))
          .forEach(
              (tableId, draft) -> {
                for (Claim.Mode mode : Claim.Mode.values()) {
                  held.add(
                      new HeldRows(
                          transaction.name(), tableId, mode, draft.claimed(mode).all().size()));
                }
              });
    }
    held.removeIf(rows -> rows.rowCount() == 0);
    return held;
  }

  @Override
  public long highestTimestamp() {
    return ledger.read(ShardState::highestTimestamp);
  }

  @Override
  public TableRead read(long tableId, Visibility visibility, @Nullable IndexSearch search) {
    return TableReader.open(ledger, tableId, visibility, search);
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
    definitions.forget(tableId);
  }

  @Override
  public void advanceFloor(long timestamp) {
    ledger.edit(state -> state.advanceFloor(timestamp).forEach(maintenance::changed));
  }

  @Override
  public void retain(List<Table> retained) {
    long tableId = retained.getFirst().id();
    definitions.retain(retained);
    if (transactions.values().stream().noneMatch(transaction -> transaction.hasIndexed(tableId))) {
      List<IndexKey> keys =
          retained.stream().flatMap(table -> IndexKey.allOf(table).stream()).toList();
      try (Pinned table = Pinned.of(ledger, tableId)) {
        table.parts().forEach(part -> part.indexes().retainOnly(keys));
      }
    }
  }

  @Override
  public void vacuum(Table table, boolean full, Cancellation cancellation) {
    if (full) {
      cluster(table, table.sortKey(), cancellation);
      return;
    }
    lock(table, cancellation);
    try {
      rewriter.vacuum(table.id(), cancellation);
      rewriter.compact(table.id(), cancellation);
    } finally {
      unlock(table);
    }
  }

  @Override
  public void cluster(Table table, List<Integer> columnIds, Cancellation cancellation) {
    lock(table, cancellation);
    try {
      rewriter.rewriteAll(table, columnIds, cancellation);
    } finally {
      unlock(table);
    }
  }

  @Override
  public List<PartInfo> wastefulParts(long tableId, double share) {
    try (Pinned table = Pinned.of(ledger, tableId)) {
      return table.parts().stream()
          .filter(rewriter.deadRows().reach(table, share))
          .map(PartInfo::of)
          .toList();
    }
  }

  @Override
  public TableRewrite rewrite(Table table, Cancellation cancellation) {
    lock(table, cancellation);
    try {
      rewriter.compact(table.id(), cancellation);
      return new TierMove(table, ledger, rewriter, cancellation, () -> unlock(table));
    } catch (RuntimeException | Error e) {
      unlock(table);
      throw e;
    }
  }

  private void lock(Table table, Cancellation cancellation) {
    locks.lock(table.id(), cancellation);
    definitions.saw(table);
  }

  private void unlock(Table table) {
    locks.unlock(table.id());
    maintenance.changed(table.id());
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
    transactions.values().forEach(open -> open.close(closing.report()));
    ledger.close();
    transactions.values().forEach(open -> open.pending().released());
    transactions.clear();
  }
}
