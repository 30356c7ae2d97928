package skein.segment.client;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import skein.cluster.ShardMap;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.segment.motion.MotionId;

/// Where the slices of a plan run and which feeds which, by slice id. A process is a segment's id
/// or [MotionId#COORDINATOR].
///
/// @param consumers the slice that receives each slice's rows; -1 for the top one
public record Topology(List<List<Integer>> processes, List<Integer> consumers) {
  public static Topology of(QueryPlan plan, ShardMap shardMap) {
    var processes = new ArrayList<List<Integer>>();
    var consumers = new ArrayList<>(Collections.nCopies(plan.slices().size(), -1));
    for (Slice slice : plan.slices()) {
      processes.add(
          switch (slice.placement()) {
            case Slice.Placement.Coordinator _ -> List.of(MotionId.COORDINATOR);
            case Slice.Placement.OneSegment(int shard) -> List.of(shardMap.primaryOf(shard));
            case Slice.Placement.AllSegments _ ->
                IntStream.range(0, shardMap.segmentCount()).boxed().toList();
          });
      for (PlanNode node : slice.root().preorder()) {
        if (node instanceof PlanNode.Receive receive) {
          int other = consumers.set(receive.sliceId(), slice.id());
          checkArgument(other == -1, "slice %s has two receivers", receive.sliceId());
        }
      }
    }
    checkArgument(consumers.lastIndexOf(-1) == 0, "each slice but the first needs a receiver");
    return new Topology(processes, consumers);
  }

  public List<Integer> processesOf(int slice) {
    return processes.get(slice);
  }

  public List<Integer> receiversOf(int slice) {
    return processes.get(consumers.get(slice));
  }
}
