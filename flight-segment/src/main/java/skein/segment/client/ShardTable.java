package skein.segment.client;

import skein.storage.TableInfo;

/// What one shard holds of a table.
///
/// @param shard or [#REPLICA]
public record ShardTable(int segment, int shard, TableInfo table) {
  /// Stands for a segment's own copy of the replicated tables.
  public static final int REPLICA = -1;
}
