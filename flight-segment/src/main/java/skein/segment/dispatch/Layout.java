package skein.segment.dispatch;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import skein.cluster.ShardMap;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.type.SqlType;
import skein.segment.client.Topology;
import skein.segment.motion.MotionId;

/// A plan laid out on a cluster. To the planner's slices it adds, for each write to a replicated
/// table, one that repeats in the other segments what the primary has done.
record Layout(List<Slice> slices, Topology topology) {

  static Layout of(QueryPlan plan, ShardMap shardMap) {
    var layout =
        new Layout(
            new ArrayList<>(plan.slices()),
            new Topology(
                new ArrayList<>(),
                new ArrayList<>(Collections.nCopies(plan.slices().size(), Topology.NONE)),
                new ArrayList<>()));
    plan.slices().forEach(slice -> layout.topology.processes().add(processesOf(slice, shardMap)));
    for (Slice slice : plan.slices()) {
      List<PlanNode> nodes = slice.root().preorder();
      for (int position = 0; position < nodes.size(); position++) {
        if (nodes.get(position) instanceof PlanNode.Receive receive) {
          int other = layout.topology.consumers().set(receive.sliceId(), slice.id());
          checkArgument(other == Topology.NONE, "slice %s has two receivers", receive.sliceId());
        } else if (nodes.get(position) instanceof PlanNode.Write write
            && write.target().distribution() instanceof Distribution.Replicated) {
          layout.replicate(write, slice, position, shardMap);
        }
      }
    }
    checkArgument(
        layout.topology.consumers().subList(0, plan.slices().size()).lastIndexOf(Topology.NONE)
            == 0,
        "each slice but the first needs a receiver");
    return layout;
  }

  /// Takes a slice's motion away, so that its rows stay with the processes that run it.
  void keepRowsOf(int sliceId) {
    Slice slice = slices.get(sliceId);
    slices.set(
        sliceId, new Slice(sliceId, slice.root(), slice.placement(), new Slice.Motion.Result()));
    topology.consumers().set(sliceId, Topology.NONE);
  }

  SortedMap<Integer, List<Slice>> slicesByProcess() {
    var shares = new TreeMap<Integer, List<Slice>>();
    for (Slice slice : slices) {
      for (int process : topology.processesOf(slice.id())) {
        shares.computeIfAbsent(process, _ -> new ArrayList<>()).add(slice);
      }
    }
    return shares;
  }

  private static List<Integer> processesOf(Slice slice, ShardMap shardMap) {
    return switch (slice.placement()) {
      case Slice.Placement.Coordinator _ -> List.of(MotionId.COORDINATOR);
      case Slice.Placement.OneSegment(int shard) -> List.of(shardMap.primaryOf(shard));
      case Slice.Placement.AllSegments _ -> shardMap.segmentIds();
    };
  }

  private void replicate(PlanNode.Write write, Slice slice, int position, ShardMap shardMap) {
    int primary = shardMap.primaryOfReplicas();
    checkArgument(
        topology.processesOf(slice.id()).equals(List.of(primary)),
        "a replicated table is written in its primary alone");
    if (shardMap.segmentCount() == 1 || !write.changesRows()) {
      return;
    }
    int feedId = topology.processes().size();
    int copyId = feedId + 1;
    PlanNode.Write copy = copyOf(write, feedId);
    topology.feeds().add(new Topology.Feed(feedId, slice.id(), position, copy.types()));
    topology.processes().add(List.of(primary));
    topology.consumers().add(copyId);
    topology.processes().add(shardMap.segmentIds().stream().filter(id -> id != primary).toList());
    topology.consumers().add(Topology.NONE);
    slices.add(
        new Slice(copyId, copy, new Slice.Placement.AllSegments(), new Slice.Motion.Result()));
  }

  private static PlanNode.Write copyOf(PlanNode.Write write, int feedId) {
    return switch (write) {
      case PlanNode.Insert _ -> {
        var types = new ArrayList<>(write.target().types());
        types.add(Column.ROW_ID.type());
        var rows = new PlanNode.Receive(feedId, types, List.of());
        yield new PlanNode.Insert(rows, write.target(), write.family());
      }
      case PlanNode.Claim _ -> {
        List<SqlType> types = List.of(Column.ROW_ID.type(), Column.TABLE_ID.type());
        yield new PlanNode.Claim(
            new PlanNode.Receive(feedId, types, List.of()),
            write.target(),
            write.family(),
            0,
            1,
            PlanNode.Claim.Mode.DELETE,
            PlanNode.Claim.Waiting.WAIT,
            false,
            null);
      }
    };
  }
}
