package skein.segment.dispatch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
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

/// Tells segments how transactions ended, again and again until each has heard. A segment logs a
/// commit without syncing, so the record stays until its segments have been asked to sync.
final class Outcomes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);
  private static final Duration PAUSE = Duration.ofMillis(500);

  /// @param unaware the segments that have yet to hear `order`
  private record Notice(Request.Order order, Set<Integer> participants, Set<Integer> unaware) {}

  private record Unsynced(String transaction, Set<Integer> participants) {}

  private final CoordinatorNode node;
  private final SegmentClients segments;
  private final Queue<Notice> undelivered = new ConcurrentLinkedQueue<>();
  private final Queue<Unsynced> unsynced = new ConcurrentLinkedQueue<>();
  private final Periodic chores;

  Outcomes(CoordinatorNode node, SegmentClients segments) {
    this.node = node;
    this.segments = segments;
    this.chores = new Periodic("skein-finish", PAUSE, this::catchUp);
  }

  /// Tries once now, and never fails: the outcome stands whether or not a segment hears of it.
  void announce(Request.Order order, Set<Integer> participants, ShardMap shardMap) {
    var notice = new Notice(order, participants, ConcurrentHashMap.newKeySet());
    notice.unaware().addAll(participants);
    if (!deliver(notice, shardMap, ConcurrentHashMap.newKeySet())) {
      undelivered.add(notice);
    }
  }

  /// Repeats what was not heard, and lets go of the records that no segment needs any more.
  synchronized void catchUp() {
    if (undelivered.isEmpty() && unsynced.isEmpty()) {
      return;
    }
    ShardMap shardMap = node.cluster().shardMap();
    Set<Integer> failing = ConcurrentHashMap.newKeySet();
    undelivered.removeIf(notice -> deliver(notice, shardMap, failing));

    var commits = new ArrayList<Unsynced>();
    for (int left = unsynced.size(); left > 0; left--) {
      commits.add(unsynced.remove());
    }
    Set<Integer> behind = ConcurrentHashMap.newKeySet();
    commits.forEach(commit -> behind.addAll(commit.participants()));
    send(new Request.Sync(), behind, shardMap, failing);
    for (Unsynced commit : commits) {
      if (Collections.disjoint(behind, commit.participants())) {
        node.forget(commit.transaction());
      } else {
        unsynced.add(commit);
      }
    }
  }

  private boolean deliver(Notice notice, ShardMap shardMap, Set<Integer> failing) {
    send(notice.order(), notice.unaware(), shardMap, failing);
    if (!notice.unaware().isEmpty()) {
      return false;
    }
    if (notice.order() instanceof Request.Commit commit) {
      unsynced.add(new Unsynced(commit.transaction(), notice.participants()));
    }
    return true;
  }

  /// @param unaware the segments to tell; those that obey are removed
  /// @param failing segments that are left alone; those that fail now are added
  private void send(
      Request.Order order, Set<Integer> unaware, ShardMap shardMap, Set<Integer> failing) {
    Fanout.forEach(
        unaware.stream().filter(segment -> !failing.contains(segment)).toList(),
        new Cancellation(),
        segment -> {
          try {
            var _ = segments.of(shardMap.segments().get(segment)).call(order, new Cancellation());
            unaware.remove(segment);
          } catch (RuntimeException | Error e) {
            failing.add(segment);
            LOG.debug("segment {} has yet to obey {}", segment, order, e);
          }
        });
  }

  /// The segments settle what is left by themselves, once the coordinator's lease has ended.
  @Override
  public void close() {
    chores.close();
  }
}
