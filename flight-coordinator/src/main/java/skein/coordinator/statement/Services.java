package skein.coordinator.statement;

import java.util.Map;
import java.util.function.LongSupplier;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.coordinator.session.Activity;
import skein.coordinator.system.SystemViews;
import skein.coordinator.transaction.Blocks;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Settings;
import skein.engine.memory.MemoryBudget;
import skein.segment.dispatch.Dispatcher;
import skein.sql.command.Environment;

/// What all executions on a coordinator share.
record Services(
    CoordinatorNode node,
    Dispatcher dispatcher,
    MemoryBudget memory,
    SystemViews systemViews,
    Activity activity,
    Blocks blocks,
    TemporaryRelations temporaries,
    StatisticsRefresh statistics,
    SharedInserts sharedInserts) {

  /// @param ownRows how many rows the transaction has written, by table id
  Environment environment(
      Snapshot snapshot, Map<Long, Long> ownRows, Settings settings, long nowMicros) {
    return new Environment(
        snapshot.catalog(),
        settings,
        systemViews.declarations(),
        id -> withOwnRows(snapshot.statistics(id), ownRows.getOrDefault(id, 0L)),
        snapshot.shardMap().segmentCount(),
        snapshot.shardMap().shardCount(),
        node::newId,
        nowMicros);
  }

  /// Statistics know only committed rows, so a table that was just loaded would be planned as
  /// empty.
  private static TableStatistics withOwnRows(TableStatistics committed, long ownRows) {
    return ownRows >= Math.max(committed.rowCount(), StatisticsRefresh.MIN_ROWS)
        ? new TableStatistics(committed.rowCount() + ownRows, Map.of())
        : committed;
  }

  static Environment replacing(Environment old, Catalog catalog, LongSupplier newIds) {
    return new Environment(
        catalog,
        old.settings(),
        old.systemViews(),
        old.statistics(),
        old.segmentCount(),
        old.shardCount(),
        newIds,
        old.nowMicros());
  }
}
