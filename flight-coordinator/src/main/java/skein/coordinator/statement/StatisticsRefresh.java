package skein.coordinator.statement;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.CoordinatorNode;
import skein.cluster.Periodic;
import skein.cluster.Snapshot;
import skein.core.catalog.TableStatistics;
import skein.segment.dispatch.Dispatcher;

/// Refreshes a table's statistics once a tenth of its rows have changed. After a load this happens
/// before the commit returns, so the next query is planned for the loaded rows. Small writes only
/// add up, and never wait for it.
final class StatisticsRefresh implements AutoCloseable {
  /// A write of fewer rows is a load only for an empty table.
  static final long MIN_ROWS = 100;

  private static final int CHANGE_DIVISOR = 10;
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Logger LOG = LoggerFactory.getLogger(StatisticsRefresh.class);

  private final CoordinatorNode node;
  private final Dispatcher dispatcher;

  /// By table id, the rows written through this coordinator since the last refresh.
  private final Map<Long, Long> changes = new ConcurrentHashMap<>();

  private final AtomicBoolean hasNews = new AtomicBoolean();
  private final Periodic background;

  StatisticsRefresh(CoordinatorNode node, Dispatcher dispatcher) {
    this.node = node;
    this.dispatcher = dispatcher;
    background = new Periodic("skein-analyze", PAUSE, this::refreshStale);
  }

  private static boolean isLoad(long rowCount, TableStatistics before) {
    return isStale(rowCount, before) && (rowCount >= MIN_ROWS || before.rowCount() == 0);
  }

  private static boolean isStale(long rowCount, TableStatistics before) {
    return rowCount > before.rowCount() / CHANGE_DIVISOR;
  }

  /// Tells of a commit.
  ///
  /// @param rowCounts how many rows it inserted and deleted, by table id
  void written(Map<Long, Long> rowCounts, LongFunction<TableStatistics> before) {
    var loaded = new ArrayList<Long>();
    rowCounts.forEach(
        (id, rowCount) -> {
          changes.merge(id, rowCount, Long::sum);
          hasNews.set(true);
          if (isLoad(rowCount, before.apply(id))) {
            loaded.add(id);
          }
        });
    if (!loaded.isEmpty()) {
      try (Snapshot snapshot = node.snapshot()) {
        refresh(snapshot, loaded);
      } catch (RuntimeException | Error e) {
        // The rows are committed, and a client that was told of an error might send them again.
        LOG.warn("Statistics were not refreshed after a write", e);
      }
    }
  }

  private void refreshStale() {
    if (hasNews.getAndSet(false)) {
      List<Long> ids = List.copyOf(changes.keySet());
      try (Snapshot snapshot = node.snapshot()) {
        ids.stream().filter(id -> snapshot.catalog().relation(id) == null).forEach(changes::remove);
        refresh(
            snapshot,
            ids.stream()
                .filter(id -> isStale(changes.getOrDefault(id, 0L), snapshot.statistics(id)))
                .toList());
      } catch (RuntimeException e) {
        hasNews.set(true);
        throw e;
      }
    }
  }

  private void refresh(Snapshot snapshot, List<Long> tableIds) {
    var seen = new HashMap<Long, Long>();
    tableIds.forEach(id -> seen.put(id, changes.getOrDefault(id, 0L)));
    dispatcher.analyzeIds(snapshot, tableIds);
    seen.forEach(
        (id, count) -> changes.computeIfPresent(id, (_, now) -> now > count ? now - count : null));
  }

  @Override
  public void close() {
    background.close();
  }
}
