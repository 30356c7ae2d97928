package skein.cluster;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogCache;
import skein.cluster.catalog.StatisticsCache;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Takes a coordinator's snapshots, and knows the oldest that is open.
final class Snapshots {
  private static final List<Query> VERSIONS =
      List.of(
          Query.key(CatalogCache.VERSION_KEY),
          Query.key(Keys.SHARD_MAP),
          Query.key(StatisticsCache.VERSION_KEY),
          Query.key(Keys.LAST_SEQUENCE_SET));

  private final MetaStore store;
  private final CatalogCache catalog;
  private final StatisticsCache statistics;
  private final Batcher<Object, ClusterView> reads;
  private final Set<AtomicLong> pins = new HashSet<>();
  private volatile @Nullable ClusterView latest;

  Snapshots(MetaStore store, StatisticsCache statistics) {
    this.store = store;
    this.catalog = new CatalogCache(store);
    this.statistics = statistics;
    this.reads = Batcher.sharing(this::read);
  }

  Snapshot take() {
    // Pinned before the read, so that no floor passes the revision that it is about to return.
    var pin = new AtomicLong();
    synchronized (pins) {
      pin.set(latestRevision());
      pins.add(pin);
    }
    try {
      ClusterView view = reads.call(pin);
      pin.set(view.revision());
      return new Snapshot(view, statistics, () -> unpin(pin));
    } catch (RuntimeException | Error e) {
      unpin(pin);
      throw e;
    }
  }

  /// No snapshot that is open, or is taken later, is below this timestamp.
  long floor() {
    synchronized (pins) {
      return pins.stream().mapToLong(AtomicLong::get).reduce(latestRevision(), Math::min);
    }
  }

  /// Reads the cluster as it is now.
  ClusterView fresh() {
    try (Snapshot snapshot = take()) {
      return snapshot.view();
    }
  }

  /// The newest view that was read, which may be stale.
  ClusterView cached() {
    ClusterView view = latest;
    return view == null ? fresh() : view;
  }

  private long latestRevision() {
    ClusterView view = latest;
    return view == null ? 0 : view.revision();
  }

  private void unpin(AtomicLong pin) {
    synchronized (pins) {
      pins.remove(pin);
    }
  }

  private ClusterView read() {
    Reading reading = store.read(VERSIONS);
    Entry version = Cluster.required(reading.single(0));
    Entry map = Cluster.required(reading.single(1));
    ClusterView last = latest;
    if (last != null && reading.revision() < last.revision()) {
      throw SqlError.of(
          SqlState.DATA_CORRUPTED,
          "the metadata store went back from revision %d to %d",
          last.revision(),
          reading.revision());
    }
    var view =
        new ClusterView(
            reading.revision(),
            catalog.advance(reading.revision(), version),
            version.modRevision(),
            last != null && last.mapRevision() == map.modRevision()
                ? last.shardMap()
                : map.json(ShardMap.class),
            map.modRevision(),
            Entry.revisionOf(reading.single(3)));
    statistics.advance(reading.revision(), reading.single(2), view.catalog());
    latest = view;
    return view;
  }
}
