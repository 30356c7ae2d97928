package skein.core.plan;

/// What one instance of a plan node did.
///
/// @param elapsedNanos from the start of the slice until the node had returned its last row
/// @param rowGroupsSkipped for a scan, the row groups ruled out by their minimum and maximum
public record NodeMetrics(
    long rows, long elapsedNanos, long rowGroupsRead, long rowGroupsSkipped) {}
