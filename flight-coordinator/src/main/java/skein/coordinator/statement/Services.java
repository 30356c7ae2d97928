package skein.coordinator.statement;

import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.coordinator.session.Activity;
import skein.coordinator.system.SystemViews;
import skein.core.catalog.Catalog;
import skein.core.settings.Settings;
import skein.segment.dispatch.Dispatcher;
import skein.sql.command.Environment;

/// What all executions on a coordinator share.
record Services(
    CoordinatorNode node,
    Dispatcher dispatcher,
    SystemViews systemViews,
    Activity activity,
    StatisticsRefresh statistics) {

  Environment environment(Snapshot snapshot, Catalog catalog, Settings settings, long nowMicros) {
    return new Environment(
        catalog,
        settings,
        systemViews.declarations(),
        snapshot::statistics,
        snapshot.shardMap().segmentCount(),
        snapshot.shardMap().shardCount(),
        node::newId,
        nowMicros);
  }
}
