package skein.segment.shard;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import skein.cluster.SegmentNode;

/// A segment's side of the commit protocol. A transaction is here from its first row until every
/// shard has logged its outcome. Any thread may call.
public final class Participant {
  private final SegmentNode node;
  private final ConcurrentMap<String, LocalTransaction> open = new ConcurrentHashMap<>();

  /// An abort can overtake the slices that it follows, which must then not begin again.
  private final Set<String> recentlyAborted =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .expireAfterWrite(Duration.ofMinutes(5))
              .<String, Boolean>build()
              .asMap());

  /// Takes over the transactions that were prepared when the segment last stopped.
  public Participant(SegmentNode node, Shards shards) {
    this.node = node;
    for (Shards.Local shard : shards.all()) {
      for (String name : shard.store().inDoubt()) {
        open.computeIfAbsent(name, _ -> new LocalTransaction(name, true)).recoverIn(shard.store());
      }
    }
  }

  synchronized LocalTransaction join(String name) {
    if (recentlyAborted.contains(name)) {
      throw LocalTransaction.ended();
    }
    return open.computeIfAbsent(name, _ -> new LocalTransaction(name, false));
  }

  /// The tables of which a transaction has rows here.
  Set<Long> writtenTables(String name) {
    return join(name).tableIds();
  }

  public void prepare(String name) {
    LocalTransaction transaction = open.get(name);
    if (transaction == null || transaction.isRecovered()) {
      throw LocalTransaction.ended();
    }
    transaction.prepare();
  }

  public void commit(String name, long timestamp) {
    LocalTransaction transaction = open.get(name);
    if (transaction != null) {
      transaction.commit(timestamp);
      open.remove(name);
    }
  }

  /// Obeys the coordinator, unless the MetaStore shows that it is mistaken: it may have failed, say
  /// for lack of memory, just after its commit took effect.
  public void abort(String name) {
    LocalTransaction transaction = open.get(name);
    if (transaction != null
        && transaction.mayBePrepared()
        && node.outcome(name, false) instanceof SegmentNode.Outcome.Committed(long timestamp)) {
      commit(name, timestamp);
    } else {
      discard(name);
    }
  }

  private void discard(String name) {
    LocalTransaction transaction;
    synchronized (this) {
      recentlyAborted.add(name);
      transaction = open.get(name);
    }
    if (transaction != null) {
      transaction.abort();
      open.remove(name);
    }
  }

  /// Finishes, without their coordinators, the transactions whose outcome the MetaStore decides.
  public void settle() {
    open.forEach(
        (name, transaction) -> {
          switch (node.outcome(name, transaction.isRecovered())) {
            case SegmentNode.Outcome.Committed(long timestamp) -> commit(name, timestamp);
            case SegmentNode.Outcome.Aborted _ -> discard(name);
            case SegmentNode.Outcome.Undecided _ -> {}
          }
        });
    node.releaseOrphanedRecords(this::commit);
  }

  /// Whether a transaction that a shard holds as prepared had committed at `snapshot`.
  boolean isCommitted(String name, long snapshot) {
    return node.isCommitted(name, snapshot);
  }
}
