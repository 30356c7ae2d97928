package skein.coordinator.statement;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.core.catalog.TableStatistics;
import skein.segment.dispatch.Dispatcher;

/// Refreshes a table's statistics once it has grown by a tenth. This happens before the write
/// returns, so the query that follows a load is planned for the loaded rows.
final class StatisticsRefresh {
  private static final int GROWTH_DIVISOR = 10;
  private static final int MAX_TRACKED_TABLES = 100_000;
  private static final Logger LOG = LoggerFactory.getLogger(StatisticsRefresh.class);

  private final CoordinatorNode node;
  private final Dispatcher dispatcher;

  /// By table id, how many more rows may be written through this coordinator before a refresh.
  private final Cache<Long, AtomicLong> allowances =
      CacheBuilder.newBuilder().maximumSize(MAX_TRACKED_TABLES).build();

  StatisticsRefresh(CoordinatorNode node, Dispatcher dispatcher) {
    this.node = node;
    this.dispatcher = dispatcher;
  }

  /// Tells of a commit. Which table got how many rows is not known, so each is charged with all.
  ///
  /// @param before the statistics that the write was planned with
  void written(Set<Long> tableIds, long rowCount, LongFunction<TableStatistics> before) {
    var stale = new TreeSet<Long>();
    for (long id : tableIds) {
      long tenth = before.apply(id).rowCount() / GROWTH_DIVISOR;
      if (allowances.asMap().computeIfAbsent(id, _ -> new AtomicLong(tenth)).addAndGet(-rowCount)
          < 0) {
        stale.add(id);
      }
    }
    if (!stale.isEmpty()) {
      refresh(stale);
      allowances.invalidateAll(stale);
    }
  }

  private void refresh(Set<Long> tableIds) {
    try (Snapshot snapshot = node.snapshot()) {
      dispatcher.analyzeIds(snapshot, tableIds);
    } catch (RuntimeException e) {
      // The rows are committed, and a client that was told of an error might send them again.
      LOG.warn("Statistics were not refreshed after a write", e);
    }
  }
}
