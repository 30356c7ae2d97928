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

  Snapshot(ClusterView view, StatisticsCache statistics, Runnable release) {
    this.view = view;
    this.statistics = statistics;
    this.release = release;
  }

  public long timestamp() {
    return view.revision();
  }

  public Catalog catalog() {
    return view.catalog();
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
