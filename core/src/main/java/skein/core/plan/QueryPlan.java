package skein.core.plan;

import java.util.List;

/// A distributed plan. A slice's id is its position, and slice 0 runs on the coordinator and makes
/// the result. The result of a write is one row that holds the number of rows written.
public record QueryPlan(List<Slice> slices) {}
