package skein.segment.dispatch;

import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.CoordinatorNode;
import skein.cluster.Periodic;
import skein.cluster.ShardMap;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;

/// Tells segments how transactions ended, again and again until each has logged it.
final class Outcomes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  /// @param unaware the segments that have yet to hear `order`
  private record Notice(Request.Order order, Set<Integer> unaware) {}

  private final CoordinatorNode node;
  private final SegmentClients segments;
  private final Queue<Notice> undelivered = new ConcurrentLinkedQueue<>();
  private final Periodic retries;

  Outcomes(CoordinatorNode node, SegmentClients segments) {
    this.node = node;
    this.segments = segments;
    this.retries = new Periodic("skein-finish", RETRY_PAUSE, this::retry);
  }

  /// Tries once now, and never fails: the outcome stands whether or not a segment hears of it.
  void announce(Request.Order order, Set<Integer> participants, ShardMap shardMap) {
    var notice = new Notice(order, ConcurrentHashMap.newKeySet());
    notice.unaware().addAll(participants);
    if (!deliver(notice, shardMap, ConcurrentHashMap.newKeySet())) {
      undelivered.add(notice);
    }
  }

  private void retry() {
    if (!undelivered.isEmpty()) {
      ShardMap shardMap = node.cluster().shardMap();
      Set<Integer> failing = ConcurrentHashMap.newKeySet();
      undelivered.removeIf(notice -> deliver(notice, shardMap, failing));
    }
  }

  /// @param failing segments that are left alone; those that fail now are added
  private boolean deliver(Notice notice, ShardMap shardMap, Set<Integer> failing) {
    Fanout.forEach(
        notice.unaware().stream().filter(segment -> !failing.contains(segment)).toList(),
        new Cancellation(),
        segment -> {
          try {
            var _ =
                segments
                    .of(shardMap.segments().get(segment))
                    .call(notice.order(), new Cancellation());
            notice.unaware().remove(segment);
          } catch (RuntimeException | Error e) {
            failing.add(segment);
            LOG.debug("segment {} has yet to log {}", segment, notice.order(), e);
          }
        });
    if (!notice.unaware().isEmpty()) {
      return false;
    }
    if (notice.order() instanceof Request.Commit commit) {
      node.forget(commit.transaction());
    }
    return true;
  }

  /// The segments settle what is left by themselves, once the coordinator's lease has ended.
  @Override
  public void close() {
    retries.close();
  }
}
