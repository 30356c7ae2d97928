package skein.segment.shard;

import java.util.List;
import java.util.function.BiConsumer;
import skein.cluster.SegmentNode;
import skein.cluster.ShardMap;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.client.Request;
import skein.storage.TableInfo;
import skein.tiering.ColdStorage;

/// Reorganizes the shards' rows on request. No query can tell.
public final class Upkeep {
  private final SegmentNode node;
  private final Shards shards;
  private final Participant participant;
  private final Janitor janitor;
  private final ColdStorage cold;

  public Upkeep(
      SegmentNode node, Shards shards, Participant participant, Janitor janitor, ColdStorage cold) {
    this.node = node;
    this.shards = shards;
    this.participant = participant;
    this.janitor = janitor;
    this.cold = cold;
  }

  public void move(Request.Move move, Cancellation cancellation) {
    participant.settle();
    inEachShard(
        move.leaves(),
        cancellation,
        (leaf, shard) -> {
          ShardMap.Shard owner = ownerOf(shard);
          cold.move(shard.store(), owner.id(), owner.epoch(), leaf, move.target(), cancellation);
        });
  }

  public void vacuum(Request.Vacuum vacuum, Cancellation cancellation) {
    catchUp();
    inEachShard(
        vacuum.leaves(),
        cancellation,
        (leaf, shard) -> {
          shard.store().vacuum(leaf, vacuum.full(), cancellation);
          vacuumCold(leaf, shard, 0, cancellation);
        });
  }

  /// Rewrites the cold objects that are mostly dead rows, as the shards do by themselves with hot
  /// parts.
  public void vacuumCold(Cancellation cancellation) {
    for (Shards.Local shard : shards.all()) {
      for (TableInfo held : shard.store().tables()) {
        if (held.deletedRows() > 0 && held.coldBytes() > 0) {
          janitor
              .latestDefinition(held.tableId())
              .ifPresent(leaf -> vacuumCold(leaf, shard, ColdStorage.WASTEFUL_SHARE, cancellation));
        }
      }
    }
  }

  private void vacuumCold(
      Table leaf, Shards.Local shard, double deadShare, Cancellation cancellation) {
    ShardMap.Shard owner = ownerOf(shard);
    cold.vacuum(shard.store(), owner.id(), owner.epoch(), leaf, deadShare, cancellation);
  }

  public void checkpoint(Cancellation cancellation) {
    Fanout.forEach(shards.all(), cancellation, shard -> shard.store().checkpoint());
  }

  public void sort(Request.Sort sort, Cancellation cancellation) {
    catchUp();
    inEachShard(
        sort.leaves(),
        cancellation,
        (leaf, shard) -> {
          List<Integer> key = sort.columnIds().isEmpty() ? leaf.sortKey() : sort.columnIds();
          shard.store().cluster(leaf, key, cancellation);
        });
  }

  public void collect() {
    catchUp();
    janitor.deleteColdObjects();
  }

  /// Does now what the chores would do in a few seconds.
  private void catchUp() {
    participant.settle();
    janitor.dropTables();
  }

  private void inEachShard(
      List<Table> leaves, Cancellation cancellation, BiConsumer<Table, Shards.Local> work) {
    for (Table leaf : leaves) {
      Fanout.forEach(shards.holding(leaf), cancellation, shard -> work.accept(leaf, shard));
    }
  }

  /// The shard after which cold objects are named; the replica borrows the segment's first.
  private ShardMap.Shard ownerOf(Shards.Local local) {
    return node.shards().stream()
        .filter(shard -> shard.id() == local.id())
        .findFirst()
        .orElse(node.shards().getFirst());
  }
}
