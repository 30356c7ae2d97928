package skein.segment.dispatch;

import skein.cluster.Snapshot;

/// A run of a plan that is about to start.
record Launch(Execution execution, Layout layout, Footprint footprint) {
  static Launch of(Execution execution) {
    Snapshot snapshot = execution.snapshot();
    Layout layout = Layout.of(execution.plan(), snapshot.shardMap());
    return new Launch(execution, layout, Footprint.of(layout, snapshot.catalog()));
  }
}
