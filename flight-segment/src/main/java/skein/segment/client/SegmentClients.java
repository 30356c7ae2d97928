package skein.segment.client;

import skein.cluster.ShardMap;

/// Finds the segments of a shard map.
public interface SegmentClients extends AutoCloseable {
  SegmentClient of(ShardMap.Segment segment);

  @Override
  default void close() {}
}
