package skein.segment.client;

import skein.cluster.ShardMap;
import skein.core.settings.Settings;
import skein.engine.function.SequenceValues;

/// What every process of a query is told besides its own slices.
///
/// @param id unique in the cluster
/// @param shardMap as of `snapshot`; a segment whose epochs differ refuses the query
/// @param measured whether slices whose rows are no longer wanted must still report metrics
/// @param sequences what the session was given by earlier statements
public record QuerySpec(
    String id,
    Topology topology,
    ShardMap shardMap,
    long snapshot,
    Settings settings,
    long nowMicros,
    boolean measured,
    long lastSequenceSet,
    SequenceValues sequences) {}
