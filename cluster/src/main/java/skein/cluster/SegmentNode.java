package skein.cluster;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.cluster.store.Write;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A running segment's place in the cluster. Any thread may call.
public final class SegmentNode implements AutoCloseable {
  /// What has become of a transaction.
  public sealed interface Outcome {
    record Committed(long timestamp) implements Outcome {}

    /// It has not committed, and never will.
    record Aborted() implements Outcome {}

    record Undecided() implements Outcome {}
  }

  private final MetaStore store;
  private final int id;
  private final List<ShardMap.Shard> shards;
  private final Membership membership;

  private SegmentNode(MetaStore store, ShardMap map, int id, String address) {
    this.store = store;
    this.id = id;
    this.shards = map.shardsOf(id);
    String name = map.segments().get(id).name();
    membership =
        new Membership(store, Node.thisProcess(Node.Role.SEGMENT, id, name, address), _ -> {});
  }

  /// Ties a segment to a data directory for good, so that an empty one never passes for its data.
  /// May be repeated.
  ///
  /// @param wanted the segment, or null for the directory's own or else the first without one
  /// @return the segment's id
  public static int claim(Cluster cluster, @Nullable Integer wanted, String directory) {
    ShardMap claimed =
        cluster.update(
            Keys.SHARD_MAP,
            ShardMap.class,
            map -> {
              ShardMap.Segment segment = choose(map, wanted, directory);
              return map.with(new ShardMap.Segment(segment.id(), directory, segment.address()));
            });
    return choose(claimed, wanted, directory).id();
  }

  private static ShardMap.Segment choose(ShardMap map, @Nullable Integer wanted, String directory) {
    for (ShardMap.Segment segment : map.segments()) {
      if (directory.equals(segment.directory())) {
        if (wanted != null && wanted != segment.id()) {
          throw refusal("the data directory belongs to segment " + segment.id());
        }
        return segment;
      }
    }
    if (wanted != null && (wanted < 0 || wanted >= map.segmentCount())) {
      throw refusal("the cluster has only segments 0 to " + (map.segmentCount() - 1));
    }
    return map.segments().stream()
        .filter(
            segment -> segment.directory() == null && (wanted == null || wanted == segment.id()))
        .findFirst()
        .orElseThrow(
            () ->
                refusal(
                    (wanted == null ? "every segment" : "segment " + wanted)
                        + " already has its data in another directory"));
  }

  private static SqlError refusal(String reason) {
    return SqlError.of(
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "cannot start the segment: %s", reason);
  }

  /// Announces a claimed segment and raises its shards' epochs, after which no transaction that
  /// wrote to them earlier can commit.
  ///
  /// @param highestTimestamp the latest commit that its shards have logged
  public static SegmentNode start(Cluster cluster, int id, String address, long highestTimestamp) {
    long now = cluster.store().read(List.of(Query.key(Keys.CLUSTER))).revision();
    if (highestTimestamp > now) {
      throw SqlError.of(
          SqlState.DATA_CORRUPTED,
          "the metadata store is at revision %d, behind this segment's commit %d; was it restored"
              + " from an older copy?",
          now,
          highestTimestamp);
    }
    ShardMap started =
        cluster.update(
            Keys.SHARD_MAP,
            ShardMap.class,
            map ->
                map.with(new ShardMap.Segment(id, map.segments().get(id).directory(), address))
                    .withNextEpochs(id));
    return new SegmentNode(cluster.store(), started, id, address);
  }

  public int id() {
    return id;
  }

  /// The shards of which this process is the primary, with the epochs that it began.
  public List<ShardMap.Shard> shards() {
    return shards;
  }

  /// Whether a transaction that is still prepared here had committed at `snapshot`.
  public boolean isCommitted(String transaction, long snapshot) {
    return store.readAt(snapshot, List.of(Query.key(Keys.COMMITS + transaction))).single(0) != null;
  }

  /// Judges, from one atomic read, a transaction whose outcome this segment has not logged.
  ///
  /// @param fromEarlierEpoch whether it was prepared before this segment started
  public Outcome outcome(String transaction, boolean fromEarlierEpoch) {
    Reading reading =
        store.read(
            List.of(
                Query.key(Keys.COMMITS + transaction),
                Query.key(Keys.OWNERS + Keys.ownerOf(transaction)),
                Query.key(Keys.SHARD_MAP)));
    Entry record = reading.single(0);
    if (record != null) {
      return new Outcome.Committed(record.createRevision());
    }
    boolean mayCommit = !fromEarlierEpoch && reading.single(1) != null;
    return !mayCommit && isPrimary(reading.single(2))
        ? new Outcome.Aborted()
        : new Outcome.Undecided();
  }

  /// Takes this segment off the commit records of dead owners; the last to leave one deletes it.
  ///
  /// @param logCommits durably logs that some transactions committed, each at a timestamp
  public void releaseOrphanedRecords(Consumer<Map<String, Long>> logCommits) {
    List<Entry> orphans = orphanedRecords();
    if (orphans.isEmpty()) {
      return;
    }
    var commits = new HashMap<String, Long>();
    orphans.forEach(entry -> commits.put(entry.keyAfter(Keys.COMMITS), entry.createRevision()));
    logCommits.accept(commits);
    for (List<Entry> some : Lists.partition(orphans, MetaStore.MAX_OPERATIONS)) {
      // If another segment was first, the next call tries again.
      var _ =
          store.write(Lists.transform(some, Expect::unchanged), Lists.transform(some, this::leave));
    }
  }

  /// The records of dead owners that name this segment.
  private List<Entry> orphanedRecords() {
    Reading reading =
        store.read(
            List.of(
                Query.prefix(Keys.COMMITS), Query.keys(Keys.OWNERS), Query.key(Keys.SHARD_MAP)));
    if (!isPrimary(reading.single(2))) {
      return List.of();
    }
    Set<String> alive =
        reading.all(1).stream().map(key -> key.keyAfter(Keys.OWNERS)).collect(Collectors.toSet());
    return reading.all(0).stream()
        .filter(entry -> !alive.contains(Keys.ownerOf(entry.keyAfter(Keys.COMMITS))))
        .filter(entry -> entry.json(CommitRecord.class).segments().contains(id))
        .toList();
  }

  private Write leave(Entry record) {
    List<Integer> others =
        record.json(CommitRecord.class).segments().stream().filter(other -> other != id).toList();
    return others.isEmpty()
        ? Write.delete(record.key())
        : Write.putJson(record.key(), new CommitRecord(others));
  }

  private boolean isPrimary(@Nullable Entry map) {
    return Cluster.required(map).json(ShardMap.class).shardsOf(id).equals(shards);
  }

  @Override
  public void close() {
    membership.close();
  }
}
