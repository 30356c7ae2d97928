package skein.segment.shard;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import skein.cluster.SegmentNode;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Command;
import skein.segment.client.Fanout;
import skein.segment.client.Request;
import skein.segment.lock.TableLocks;

/// A segment's side of the commit protocol. A transaction is here from its first lock or write
/// until every shard has its outcome. Any thread may call.
public final class Participant {
  private final SegmentNode node;
  private final Shards shards;
  private final TableLocks tableLocks;
  private final ConcurrentMap<String, LocalTransaction> open = new ConcurrentHashMap<>();

  /// The end of a transaction can overtake a request that was given up, which must not begin it
  /// again.
  private final Set<String> recentlyEnded =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .expireAfterWrite(Duration.ofMinutes(5))
              .maximumSize(100_000)
              .<String, Boolean>build()
              .asMap());

  /// Takes over the transactions that were prepared when the segment last stopped.
  public Participant(SegmentNode node, Shards shards, TableLocks tableLocks) {
    this.node = node;
    this.shards = shards;
    this.tableLocks = tableLocks;
    for (Shards.Local shard : shards.all()) {
      for (String name : shard.store().inDoubt()) {
        open.computeIfAbsent(name, _ -> new LocalTransaction(name, true, tableLocks))
            .recoverIn(shard.store());
      }
    }
  }

  synchronized LocalTransaction join(String name) {
    checkNotEnded(name);
    return open.computeIfAbsent(name, _ -> new LocalTransaction(name, false, tableLocks));
  }

  /// Keeps a transaction that was rolled back here from reading on without its own rows.
  void checkNotEnded(String name) {
    if (recentlyEnded.contains(name)) {
      throw LocalTransaction.ended();
    }
  }

  /// Does work that writes or locks. A rollback of `command` cancels it and waits for it.
  public <T> T work(Command command, Cancellation cancellation, Supplier<T> work) {
    return join(command.transaction()).run(command.number(), cancellation, work);
  }

  public void buildIndexes(Request.BuildIndexes order, Cancellation cancellation) {
    LocalTransaction transaction = join(order.command().transaction());
    var _ =
        transaction.run(
            order.command().number(),
            cancellation,
            () -> {
              for (Shards.Local shard : shards.holding(order.leaf())) {
                transaction
                    .in(shard.store())
                    .buildIndexes(order.leaf(), order.indexes(), cancellation);
              }
              return order;
            });
  }

  public void rollBack(String name, int firstCommand, int lastCommand) {
    join(name).rollBack(firstCommand, lastCommand);
  }

  public void prepare(String name) {
    LocalTransaction transaction = open.get(name);
    if (transaction == null || transaction.isRecovered()) {
      throw LocalTransaction.ended();
    }
    transaction.prepare();
  }

  /// Takes effect at once, and is durable after the next [#sync].
  ///
  /// @param mayStraggle whether a request of the transaction may still arrive
  public void commit(String name, long timestamp, boolean mayStraggle) {
    finish(name, mayStraggle, transaction -> transaction.commit(timestamp));
  }

  /// Obeys the coordinator, unless the MetaStore shows that it is mistaken: it may have failed, say
  /// for lack of memory, just after its commit took effect.
  public void abort(String name, boolean mayStraggle) {
    LocalTransaction transaction = open.get(name);
    if (transaction != null
        && transaction.mayBePrepared()
        && node.outcome(name, false) instanceof SegmentNode.Outcome.Committed(long timestamp)) {
      commit(name, timestamp, mayStraggle);
    } else {
      finish(name, mayStraggle, LocalTransaction::abort);
    }
  }

  private void finish(String name, boolean mayStraggle, Consumer<LocalTransaction> outcome) {
    LocalTransaction transaction;
    synchronized (this) {
      if (mayStraggle) {
        recentlyEnded.add(name);
      }
      transaction = open.get(name);
    }
    if (transaction != null) {
      outcome.accept(transaction);
      open.remove(name);
    }
  }

  /// Makes all outcomes so far durable.
  public void sync() {
    Fanout.forEach(shards.all(), new Cancellation(), shard -> shard.store().sync());
  }

  /// Finishes, without their coordinators, the transactions whose outcome the MetaStore decides.
  public void settle() {
    open.forEach(
        (name, transaction) -> {
          switch (node.outcome(name, transaction.isRecovered())) {
            case SegmentNode.Outcome.Committed(long timestamp) -> commit(name, timestamp, true);
            case SegmentNode.Outcome.Aborted _ -> finish(name, true, LocalTransaction::abort);
            case SegmentNode.Outcome.Undecided _ -> {}
          }
        });
    node.releaseOrphanedRecords(
        commits -> {
          commits.forEach((name, timestamp) -> commit(name, timestamp, false));
          sync();
        });
  }

  /// Whether a transaction that a shard holds as prepared had committed at `snapshot`.
  boolean isCommitted(String name, long snapshot) {
    return node.isCommitted(name, snapshot);
  }
}
