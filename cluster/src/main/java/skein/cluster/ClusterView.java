package skein.cluster;

import skein.core.catalog.Catalog;

/// The cluster as of one revision.
///
/// @param catalogRevision when the catalog last changed, which a commit compares
/// @param mapRevision when the shard map last changed, which a commit compares
record ClusterView(
    long revision,
    Catalog catalog,
    long catalogRevision,
    ShardMap shardMap,
    long mapRevision,
    long lastSequenceSet) {}
