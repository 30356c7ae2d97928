package skein.segment.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.cluster.ShardMap;
import skein.core.plan.PlanNode;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.segment.client.Fanout;
import skein.segment.client.QuerySpec;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;
import skein.segment.client.Topology;
import skein.segment.motion.MotionId;
import skein.segment.slice.LocalData;
import skein.segment.slice.SliceRunner;

/// Starts every slice of a plan at once, and waits for them all.
final class PlanLauncher {
  /// Learns what a writing plan does in which segment.
  interface Writes {
    String transaction();

    /// Called before a segment gets a slice that may store rows.
    void mayWrite(int segment);

    /// Called, on any thread, when a segment has stored rows.
    void wrote(int segment, Set<Long> tableIds);
  }

  private final SegmentClients segments;
  private final SliceRunner runner;
  private final String queryPrefix = UUID.randomUUID() + "/";
  private final AtomicLong lastQuery = new AtomicLong();

  PlanLauncher(SegmentClients segments, MemoryBudget memory) {
    this.segments = segments;
    this.runner = new SliceRunner(MotionId.COORDINATOR, segments, memory);
  }

  List<SliceMetrics> run(Execution execution, BatchSink result, @Nullable Writes writes) {
    execution.cancellation().check();
    ShardMap shardMap = execution.snapshot().shardMap();
    var query =
        new QuerySpec(
            queryPrefix + lastQuery.incrementAndGet(),
            Topology.of(execution.plan(), shardMap),
            shardMap,
            execution.snapshot().timestamp(),
            execution.settings(),
            execution.nowMicros(),
            execution.measured());
    // Sorted, so that the coordinator and its top slice come first and get the calling thread.
    var slicesByProcess = new TreeMap<Integer, List<Slice>>();
    for (Slice slice : execution.plan().slices()) {
      for (int process : query.topology().processesOf(slice.id())) {
        slicesByProcess.computeIfAbsent(process, _ -> new ArrayList<>()).add(slice);
      }
    }
    List<List<SliceMetrics>> metrics =
        Fanout.map(
            List.copyOf(slicesByProcess.entrySet()),
            execution.cancellation(),
            share ->
                share.getKey() == MotionId.COORDINATOR
                    ? runHere(query, share.getValue(), execution, result)
                    : runIn(share.getKey(), query, share.getValue(), execution, writes));
    return metrics.stream().flatMap(List::stream).toList();
  }

  private List<SliceMetrics> runHere(
      QuerySpec query, List<Slice> slices, Execution execution, BatchSink result) {
    var data =
        new LocalData() {
          @Override
          public BatchSource open(PlanNode.Supplied supplied) {
            return execution.supplied().apply(supplied);
          }
        };
    return runner.run(query, slices, data, result, execution.cancellation());
  }

  private List<SliceMetrics> runIn(
      int segment,
      QuerySpec query,
      List<Slice> slices,
      Execution execution,
      @Nullable Writes writes) {
    if (writes != null) {
      writes.mayWrite(segment);
    }
    var request = new Request.Run(query, slices, writes == null ? null : writes.transaction());
    Request.Ran reply =
        segments
            .of(query.shardMap().segments().get(segment))
            .call(request, execution.cancellation());
    if (writes != null && !reply.writtenTables().isEmpty()) {
      writes.wrote(segment, reply.writtenTables());
    }
    return reply.metrics();
  }
}
