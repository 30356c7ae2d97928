/// A segment's data: its directory and shards, the routing of inserted rows to shard and partition,
/// its part in commits, and the removal of what nobody can see any more.
@NullMarked
package skein.segment.shard;

import org.jspecify.annotations.NullMarked;
