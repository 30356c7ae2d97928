package skein.cluster;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogLog;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.cluster.store.Write;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A warehouse, as its MetaStore describes it. The store stays its opener's to close.
public final class Cluster {
  public static final int MAX_SHARDS = 4096;

  /// The version of every key and value that Skein keeps in the store.
  private static final int FORMAT = 1;

  private static final int SECRET_BYTES = 32;

  /// Read apart from `format`, since another format may have other components.
  record Identity(int format, String id, String secret) {}

  private final MetaStore store;
  private final Identity identity;
  private final Sequences sequences;

  private Cluster(MetaStore store, Identity identity) {
    this.store = store;
    this.identity = identity;
    this.sequences = new Sequences(store);
  }

  /// Enough shards for the cluster to grow without splitting one.
  public static int defaultShardCount(int segmentCount) {
    return Math.max(12, 4 * segmentCount);
  }

  /// Makes a warehouse in `store`, or opens the one that is there if it has as many segments.
  public static Cluster create(MetaStore store, int segmentCount, int shardCount) {
    if (segmentCount < 1 || shardCount < segmentCount || shardCount > MAX_SHARDS) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "a cluster needs at least one segment, a shard for each, and at most %d shards",
          MAX_SHARDS);
    }
    var secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    var identity =
        new Identity(FORMAT, UUID.randomUUID().toString(), HexFormat.of().formatHex(secret));
    var writes = new ArrayList<>(CatalogLog.initialWrites());
    writes.add(Write.putJson(Keys.CLUSTER, identity));
    writes.add(Write.putJson(Keys.SHARD_MAP, ShardMap.create(segmentCount, shardCount)));
    writes.add(Write.putJson(Keys.NEXT_ID, 1L));
    var _ = store.write(List.of(Expect.absent(Keys.CLUSTER)), writes);

    Cluster cluster = open(store);
    int existing = cluster.shardMap().segmentCount();
    if (existing != segmentCount) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "the cluster was created with %d segments, not %d",
          existing,
          segmentCount);
    }
    return cluster;
  }

  public static Cluster open(MetaStore store) {
    Entry entry = store.get(Keys.CLUSTER);
    if (entry == null) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "the metadata store holds no Skein cluster");
    }
    Object format = entry.json(Map.class).get("format");
    if (!Objects.equals(format, FORMAT)) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "the cluster's metadata has format %s, but this version of Skein reads format %d",
          format,
          FORMAT);
    }
    return new Cluster(store, entry.json(Identity.class));
  }

  public MetaStore store() {
    return store;
  }

  public Sequences sequences() {
    return sequences;
  }

  public String id() {
    return identity.id();
  }

  /// What opens the segments' ports. Whoever can read the store is part of the cluster.
  public String secret() {
    return identity.secret();
  }

  public ShardMap shardMap() {
    return required(store.get(Keys.SHARD_MAP)).json(ShardMap.class);
  }

  /// The coordinators that are up, and then all segments.
  public List<Node> nodes() {
    Reading reading = store.read(List.of(Query.prefix(Keys.NODES), Query.key(Keys.SHARD_MAP)));
    var segments = new ArrayList<Node>();
    for (ShardMap.Segment segment : required(reading.single(1)).json(ShardMap.class).segments()) {
      String address = Objects.requireNonNullElse(segment.address(), "");
      segments.add(new Node(Node.Role.SEGMENT, segment.id(), segment.name(), address, 0, false));
    }
    var nodes = new ArrayList<Node>();
    for (Entry entry : reading.all(0)) {
      Node node = entry.json(Node.class);
      switch (node.role()) {
        case COORDINATOR -> nodes.add(node);
        case SEGMENT -> segments.set(node.id(), node);
      }
    }
    nodes.addAll(segments);
    return nodes;
  }

  /// No coordinator that holds its lease has, or will take, a snapshot below this timestamp.
  public long floor() {
    Reading floors = store.read(List.of(Query.prefix(Keys.FLOORS)));
    return floors.all(0).stream()
        .mapToLong(floor -> floor.json(Long.class))
        .min()
        .orElse(floors.revision());
  }

  /// Replaces the value of `key` by compare-and-set, and returns the new one.
  <T> T update(String key, Class<T> type, UnaryOperator<T> change) {
    while (true) {
      Entry entry = required(store.get(key));
      T value = change.apply(entry.json(type));
      List<Write> put = List.of(Write.putJson(key, requireNonNull(value)));
      if (store.write(List.of(Expect.unchanged(entry)), put).isPresent()) {
        return value;
      }
    }
  }

  static Entry required(@Nullable Entry entry) {
    if (entry == null) {
      throw SqlError.of(
          SqlState.DATA_CORRUPTED, "keys of this cluster have vanished from the metadata store");
    }
    return entry;
  }
}
