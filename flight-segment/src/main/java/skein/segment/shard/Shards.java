package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.cluster.ShardMap;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.hash.StatisticsMerge;
import skein.segment.client.ShardTable;
import skein.storage.ShardStore;
import skein.storage.StorageContext;

/// The stores of one segment: one for each of its shards, and one for its copy of the replicated
/// tables.
public final class Shards implements AutoCloseable {
  /// @param id a shard's, or [ShardTable#REPLICA]
  public record Local(int id, ShardStore store) {}

  /// The replica comes first.
  private final List<Local> all;

  private final Map<Long, Local> byRowIdShard = new HashMap<>();
  private volatile long floor;

  private Shards(List<Local> all) {
    this.all = all;
    all.forEach(shard -> byRowIdShard.put((long) rowIdShard(shard.id()), shard));
  }

  /// Recovers the shards, or makes them at a segment's first start.
  public static Shards open(
      DataDirectory directory, List<ShardMap.Shard> shards, StorageContext context) {
    var ids = new ArrayList<>(List.of(ShardTable.REPLICA));
    shards.forEach(shard -> ids.add(shard.id()));
    var opened = new ArrayList<Local>();
    try {
      ids.forEach(
          id ->
              opened.add(
                  new Local(id, ShardStore.open(directory.shard(id), rowIdShard(id), context))));
      directory.markShardsMade();
    } catch (RuntimeException e) {
      opened.forEach(shard -> shard.store().close());
      throw e;
    }
    return new Shards(List.copyOf(opened));
  }

  private static int rowIdShard(int id) {
    return id == ShardTable.REPLICA ? ShardStore.MAX_SHARD : id;
  }

  /// @param shard the top bits of a row id
  Local owning(long shard) {
    return requireNonNull(byRowIdShard.get(shard), "a row id reached the wrong segment");
  }

  public List<Local> all() {
    return all;
  }

  public List<Local> holding(Table table) {
    return holding(table.distribution() instanceof Distribution.Replicated);
  }

  List<Local> holding(boolean replicated) {
    return replicated ? all.subList(0, 1) : all.subList(1, all.size());
  }

  public long highestTimestamp() {
    return all.stream().mapToLong(shard -> shard.store().highestTimestamp()).max().orElseThrow();
  }

  public TableStatistics statistics(Table leaf) {
    return holding(leaf).stream()
        .map(shard -> shard.store().statistics(leaf.id()))
        .reduce((left, right) -> StatisticsMerge.merge(leaf.columns(), left, right))
        .orElseThrow();
  }

  /// Refuses snapshots below `timestamp` from now on, and lets the stores forget what only those
  /// would see.
  synchronized void raiseFloor(long timestamp) {
    if (timestamp > floor) {
      floor = timestamp;
      all.forEach(shard -> shard.store().advanceFloor(timestamp));
    }
  }

  /// Only a coordinator that lost its lease can have a snapshot below the floor. Call this after
  /// the reads have been opened.
  public void checkSnapshot(long snapshot) {
    if (snapshot < floor) {
      throw SqlError.of(SqlState.SNAPSHOT_TOO_OLD, "snapshot too old")
          .hint(
              "The coordinator lost touch with the cluster for a while. Run the statement again.");
    }
  }

  @Override
  public void close() {
    all.forEach(shard -> shard.store().close());
  }
}
