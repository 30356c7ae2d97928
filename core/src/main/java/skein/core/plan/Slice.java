package skein.core.plan;

import java.util.List;

/// A part of a plan that runs without crossing the network, in one instance for each process of its
/// placement.
///
/// @param motion where its rows go; each slice but the top one has exactly one [PlanNode.Receive]
public record Slice(int id, PlanNode root, Placement placement, Motion motion) {
  public sealed interface Placement {
    record Coordinator() implements Placement {}

    record AllSegments() implements Placement {}

    /// The segment that is the primary of `shard`: direct dispatch, or work that must run once.
    record OneSegment(int shard) implements Placement {}
  }

  public sealed interface Motion {
    /// The top slice's rows are the statement's result.
    record Result() implements Motion {}

    /// To the only instance of the receiving slice.
    record Gather() implements Motion {}

    /// To every instance of the receiving slice.
    record Broadcast() implements Motion {}

    /// To the segment that holds the shard to which the `keys` columns hash; without keys, to each
    /// in turn.
    record Redistribute(List<Integer> keys) implements Motion {}

    /// To the segment that stores the row whose [Column#ROW_ID] is in the column `rowId`. Where
    /// that is NULL, to each in turn.
    record ToOwner(int rowId) implements Motion {}
  }
}
