package skein.segment.lock;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.Cluster;
import skein.cluster.ShardMap;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;
import skein.segment.client.Wait;

/// Looks for deadlocks in the whole cluster, whenever someone has been waiting in this segment.
public final class DeadlockDetector {
  /// How often [#check] is to be called, and how long a wait lasts before it is looked into.
  public static final Duration PAUSE = Duration.ofMillis(25);

  /// A cycle can also close without a new wait, when a lock passes to one who waits elsewhere.
  private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

  /// A segment that is this slow to answer is left out until the next look.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(DeadlockDetector.class);

  private final int segment;
  private final Waits waits;
  private final Cluster cluster;
  private final SegmentClients peers;
  private long latestSeenWait;
  private long lastLookNanos;

  public DeadlockDetector(int segment, Waits waits, Cluster cluster, SegmentClients peers) {
    this.segment = segment;
    this.waits = waits;
    this.cluster = cluster;
    this.peers = peers;
  }

  /// For one thread.
  public void check() {
    long latest = waits.latestOlderThan(PAUSE);
    boolean isDue = System.nanoTime() - lastLookNanos > SECOND_LOOK.toNanos();
    if (latest == 0 || (latest <= latestSeenWait && !isDue)) {
      return;
    }
    latestSeenWait = Math.max(latestSeenWait, latest);
    lastLookNanos = System.nanoTime();
    List<ShardMap.Segment> segments = cluster.shardMap().segments();
    Set<Wait> edges = collect(segments);
    if (WaitGraph.deadlocks(edges).isEmpty()) {
      return;
    }
    // Segments answer at different times. Waits that are in two rounds all held between them.
    edges.retainAll(collect(segments));
    for (WaitGraph.Deadlock deadlock : WaitGraph.deadlocks(edges)) {
      Wait victim = deadlock.victim();
      var order = new Request.EndWait(victim.id(), error(deadlock).report());
      var _ = ask(segments.get(victim.segment()), order);
    }
  }

  private Set<Wait> collect(List<ShardMap.Segment> segments) {
    var edges = new LinkedHashSet<Wait>();
    Fanout.map(
            segments,
            new Cancellation(),
            peer ->
                peer.id() == segment
                    ? waits.edges()
                    : ask(peer, new Request.ListWaits())
                        .map(Request.Waits::waits)
                        .orElse(List.of()))
        .forEach(edges::addAll);
    return edges;
  }

  private <R extends Record> Optional<R> ask(ShardMap.Segment peer, Request<R> request) {
    var cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .execute(() -> cancellation.cancel(SqlError.of(SqlState.CONNECTION_FAILURE, "no answer")));
    try {
      return Optional.of(peers.of(peer).call(request, cancellation));
    } catch (SqlError e) {
      LOG.debug("{} is left out of the search for deadlocks", peer.name(), e);
      return Optional.empty();
    }
  }

  /// One statement locks its rows in all segments at once, so two that change the same rows can
  /// deadlock through no fault of their users. Then one of them just starts over.
  private static SqlError error(WaitGraph.Deadlock deadlock) {
    return deadlock.canRetry()
        ? SqlError.of(
            SqlState.WRITE_CONFLICT, "could not serialize access due to concurrent update")
        : SqlError.of(SqlState.DEADLOCK_DETECTED, "deadlock detected")
            .context("%d transactions were waiting for each other", deadlock.transactions())
            .hint("Run the transaction again.");
  }
}
