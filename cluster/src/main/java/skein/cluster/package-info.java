/// What the processes of a warehouse agree on, all of it kept in the MetaStore: who is there, who
/// holds which shard, what has committed, and which snapshots are still in use. The store's
/// revision is the clock. `docs/transactions.md` has the protocol and the keys.
///
/// A coordinator takes part through a [skein.cluster.CoordinatorNode], and a segment through a
/// [skein.cluster.SegmentNode].
@NullMarked
package skein.cluster;

import org.jspecify.annotations.NullMarked;
