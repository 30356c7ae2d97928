package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import skein.cluster.Snapshot;
import skein.cluster.store.Eventually;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.core.settings.Settings;
import skein.engine.function.SequenceValues;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.LockInfo;
import skein.segment.dispatch.Execution;
import skein.segment.dispatch.TableLock;
import skein.segment.dispatch.Transaction;

/// A transaction in which each statement takes a new snapshot.
final class Client implements AutoCloseable {
  final Transaction transaction;
  final Cancellation cancellation = new Cancellation();
  Settings settings = Settings.DEFAULT;
  private final Warehouse warehouse;

  Client(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.transaction = warehouse.dispatcher.begin();
  }

  /// Returns the sorted values of the result's first column.
  List<Long> run(QueryPlan plan) {
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      return run(plan, snapshot);
    }
  }

  List<Long> run(QueryPlan plan, Snapshot snapshot) {
    var values = new ConcurrentLinkedQueue<Long>();
    BatchSink.Writer collect =
        batch -> {
          for (int row = 0; row < batch.rowCount(); row++) {
            values.add(batch.column(0).get(row).asLong());
          }
          return true;
        };
    var execution =
        new Execution(
            plan,
            snapshot,
            settings,
            0,
            false,
            attempt(),
            _ -> null,
            new AtomicReference<>(SequenceValues.NONE));
    transaction.run(execution, transaction.nextCommand(), () -> collect);
    return values.stream().sorted().toList();
  }

  private Cancellation attempt() {
    var attempt = new Cancellation();
    cancellation.onCancel(attempt::cancel);
    return attempt;
  }

  void insert(Table table, long first, long last) {
    run(Plans.insert(Plans.series(first, last), table, List.of(table)));
  }

  List<Long> delete(Table table, long first, long last) {
    return run(Plans.delete(table, first, last));
  }

  List<Long> keys(Table table) {
    return run(Plans.everywhere(Plans.scan(table)));
  }

  void lock(Table table, LockMode mode) {
    lock(new TableLock(List.of(table), mode, false, false));
  }

  void lock(TableLock lock) {
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      transaction.lock(lock, transaction.nextCommand(), snapshot, settings, attempt());
    }
  }

  /// Whether the lock can be had at once. It is let go again.
  boolean canLock(Table table, LockMode mode) {
    int savepoint = transaction.nextCommand();
    try {
      lock(new TableLock(List.of(table), mode, true, false));
      return true;
    } catch (SqlError e) {
      assertThat(e.state()).isEqualTo(SqlState.LOCK_NOT_AVAILABLE);
      return false;
    } finally {
      transaction.rollbackTo(savepoint);
    }
  }

  /// Starts a statement on a thread of its own.
  CompletableFuture<Void> start(Consumer<Client> statement) {
    return CompletableFuture.runAsync(() -> statement.accept(this), Thread::startVirtualThread);
  }

  /// Starts a statement, and returns once it waits for a lock.
  CompletableFuture<Void> block(Consumer<Client> statement) {
    CompletableFuture<Void> running = start(statement);
    Eventually.holds(() -> assertThat(locks()).anyMatch(lock -> !lock.granted()));
    return running;
  }

  List<LockInfo> locks() {
    return warehouse.locks().stream()
        .filter(lock -> transaction.name().equals(lock.transaction()))
        .toList();
  }

  void commit() {
    transaction.commit();
  }

  @Override
  public void close() {
    transaction.close();
  }
}
