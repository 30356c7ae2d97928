package skein.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Which segment holds which shard. Both are numbered by their position.
public record ShardMap(List<Segment> segments, List<Shard> shards) {
  /// @param directory names the data directory that holds the segment's shards; null until claimed
  /// @param address where it last served; null until it first started
  public record Segment(int id, @Nullable String directory, @Nullable String address) {
    public String name() {
      return "segment-" + id;
    }
  }

  /// @param epoch rises whenever a primary starts
  public record Shard(int id, int primary, long epoch) {}

  static ShardMap create(int segmentCount, int shardCount) {
    return new ShardMap(
        IntStream.range(0, segmentCount).mapToObj(id -> new Segment(id, null, null)).toList(),
        IntStream.range(0, shardCount)
            .mapToObj(id -> new Shard(id, id % segmentCount, 0))
            .toList());
  }

  public int segmentCount() {
    return segments.size();
  }

  public List<Integer> segmentIds() {
    return IntStream.range(0, segments.size()).boxed().toList();
  }

  public int shardCount() {
    return shards.size();
  }

  /// Whether every segment has started at least once.
  public boolean isComplete() {
    return segments.stream().allMatch(segment -> segment.address() != null);
  }

  public int primaryOf(int shard) {
    return shards.get(shard).primary();
  }

  /// The segment in which writes to replicated tables are computed, locked and checked.
  public int primaryOfReplicas() {
    return primaryOf(0);
  }

  public List<Shard> shardsOf(int segment) {
    return shards.stream().filter(shard -> shard.primary() == segment).toList();
  }

  /// Whether a segment has not started again between `other` and this map.
  @SuppressWarnings("ReferenceEquality") // Only a shortcut: a map is cached until it changes.
  public boolean hasEpochsOf(ShardMap other, int segment) {
    return this == other || shardsOf(segment).equals(other.shardsOf(segment));
  }

  ShardMap with(Segment segment) {
    var changed = new ArrayList<>(segments);
    changed.set(segment.id(), segment);
    return new ShardMap(changed, shards);
  }

  ShardMap withNextEpochs(int segment) {
    var changed = new ArrayList<>(shards);
    for (Shard shard : shardsOf(segment)) {
      changed.set(shard.id(), new Shard(shard.id(), segment, shard.epoch() + 1));
    }
    return new ShardMap(segments, changed);
  }
}
