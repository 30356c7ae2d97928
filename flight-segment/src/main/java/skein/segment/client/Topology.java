package skein.segment.client;

import java.util.List;
import skein.core.type.SqlType;

/// Where the slices of a plan run and which feeds which, by slice id. A process is a segment's id
/// or [MotionId#COORDINATOR].
///
/// @param consumers the slice that receives each slice's rows, or [#NONE]
public record Topology(List<List<Integer>> processes, List<Integer> consumers, List<Feed> feeds) {
  public static final int NONE = -1;

  /// A second motion out of a slice: what one of its writes has done to a replicated table.
  ///
  /// @param id stands for a slice that sends these rows
  /// @param node the write's position in the [PlanNode#preorder] of `slice`
  public record Feed(int id, int slice, int node, List<SqlType> types) {}

  public List<Integer> processesOf(int slice) {
    return processes.get(slice);
  }

  public List<Integer> receiversOf(int slice) {
    return processes.get(consumers.get(slice));
  }
}
