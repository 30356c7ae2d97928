package skein.core.plan;

import java.util.List;

/// What one instance of a slice did.
///
/// @param nodes in the order of [PlanNode#preorder]
/// @param bytesSent how much its motion moved
public record SliceMetrics(int sliceId, List<NodeMetrics> nodes, long bytesSent) {}
