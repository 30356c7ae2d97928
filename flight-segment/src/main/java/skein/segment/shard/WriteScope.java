package skein.segment.shard;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Command;
import skein.segment.client.QuerySpec;
import skein.segment.lock.Waiter;
import skein.segment.lock.Waits;
import skein.storage.LockWait;
import skein.storage.ShardTransaction;

/// One command's means to write in a segment. Any thread may call.
final class WriteScope {
  private final LocalTransaction transaction;
  private final Command command;
  private final QuerySpec query;
  private final Waits waits;
  private final boolean isPrimaryOfReplicas;
  private final Map<Long, Long> writtenRows = new ConcurrentHashMap<>();

  WriteScope(
      LocalTransaction transaction, Command command, QuerySpec query, Waits waits, int segment) {
    this.transaction = transaction;
    this.command = command;
    this.query = query;
    this.waits = waits;
    this.isPrimaryOfReplicas = query.shardMap().primaryOfReplicas() == segment;
  }

  ShardTransaction in(Shards.Local shard) {
    return transaction.in(shard.store());
  }

  int command() {
    return command.number();
  }

  long snapshot() {
    return query.snapshot();
  }

  int shardCount() {
    return query.shardMap().shardCount();
  }

  /// Whether writes to `table` here only repeat what another segment has decided.
  boolean isCopy(Table table) {
    return table.distribution() instanceof Distribution.Replicated && !isPrimaryOfReplicas;
  }

  LockWait.Waiter waiter(Cancellation cancellation) {
    var waiter = new Waiter(command, query.settings().lockTimeoutMillis(), cancellation);
    return wait ->
        waits.await(
            waiter,
            new Waits.Obstacle(wait.tableId(), null, () -> Set.of(wait.holder())),
            wait.over());
  }

  void wrote(Table leaf, long rowCount) {
    writtenRows.merge(leaf.id(), rowCount, Long::sum);
  }

  Map<Long, Long> writtenRows() {
    return writtenRows;
  }
}
