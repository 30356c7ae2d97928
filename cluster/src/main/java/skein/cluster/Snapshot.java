package skein.cluster;

import skein.cluster.catalog.StatisticsCache;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;

/// What a statement sees: all that was committed when it was taken. Until it is closed, nothing
/// that it can see is removed.
public final class Snapshot implements AutoCloseable {
  private final ClusterView view;
  private final StatisticsCache statistics;
  private final Runnable release;
  private final Catalog catalog;

  Snapshot(ClusterView view, StatisticsCache statistics, Runnable release) {
    this(view, statistics, release, view.catalog());
  }

  private Snapshot(
      ClusterView view, StatisticsCache statistics, Runnable release, Catalog catalog) {
    this.catalog = catalog;
    this.view = view;
    this.statistics = statistics;
    this.release = release;
  }

  public long timestamp() {
    return view.revision();
  }

  /// This very snapshot, for a session that sees the catalog with changes of its own.
  public Snapshot withCatalog(Catalog own) {
    return new Snapshot(view, statistics, release, own);
  }

  public Catalog catalog() {
    return catalog;
  }

  /// The catalog without the changes of [#withCatalog].
  public Catalog committedCatalog() {
    return view.catalog();
  }

  /// When any sequence was last set.
  public long lastSequenceSet() {
    return view.lastSequenceSet();
  }

  public ShardMap shardMap() {
    return view.shardMap();
  }

  /// The newest statistics of a table that holds rows; empty if it has none.
  public TableStatistics statistics(long tableId) {
    return statistics.get(tableId);
  }

  ClusterView view() {
    return view;
  }

  @Override
  public void close() {
    release.run();
  }
}
