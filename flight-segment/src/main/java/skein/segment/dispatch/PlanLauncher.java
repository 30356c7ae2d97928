package skein.segment.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.cluster.Sequences;
import skein.core.plan.PlanNode;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.engine.function.SequenceAccess;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.segment.client.Command;
import skein.segment.client.Fanout;
import skein.segment.client.LockRequest;
import skein.segment.client.QuerySpec;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;
import skein.segment.motion.MotionId;
import skein.segment.slice.LocalData;
import skein.segment.slice.SliceRunner;

/// Starts every slice of a plan at once, and waits for them all.
final class PlanLauncher {
  /// Learns, on any thread, how many rows of which tables a segment has inserted or deleted.
  interface Writes {
    void wrote(int segment, Map<Long, Long> rowsByLeaf);
  }

  private final SegmentClients segments;
  private final SliceRunner runner;
  private final String queryPrefix = UUID.randomUUID() + "/";
  private final AtomicLong lastQuery = new AtomicLong();

  PlanLauncher(SegmentClients segments, Sequences sequences, MemoryBudget memory) {
    this.segments = segments;
    this.runner = new SliceRunner(MotionId.COORDINATOR, segments, sequences, memory);
  }

  /// @param locks what each segment locks before it starts
  List<SliceMetrics> run(
      Launch launch,
      @Nullable Command command,
      List<LockRequest> locks,
      BatchSink result,
      Writes writes) {
    Execution execution = launch.execution();
    execution.cancellation().check();
    var query =
        new QuerySpec(
            queryPrefix + lastQuery.incrementAndGet(),
            launch.layout().topology(),
            execution.snapshot().shardMap(),
            execution.snapshot().timestamp(),
            execution.settings(),
            execution.nowMicros(),
            execution.measured(),
            execution.snapshot().lastSequenceSet(),
            execution.sequences().get());
    // Sorted, so that the coordinator and its top slice come first and get the calling thread.
    var slicesByProcess = new TreeMap<Integer, List<Slice>>();
    for (Slice slice : launch.layout().slices()) {
      for (int process : query.topology().processesOf(slice.id())) {
        slicesByProcess.computeIfAbsent(process, _ -> new ArrayList<>()).add(slice);
      }
    }
    List<List<SliceMetrics>> metrics =
        Fanout.map(
            List.copyOf(slicesByProcess.entrySet()),
            execution.cancellation(),
            share -> {
              int process = share.getKey();
              if (process == MotionId.COORDINATOR) {
                return runHere(query, share.getValue(), execution, result);
              }
              boolean mayWrite = launch.footprint().writingSegments().contains(process);
              var request = new Request.Run(query, share.getValue(), command, mayWrite, locks);
              Request.Ran reply =
                  segments
                      .of(query.shardMap().segments().get(process))
                      .call(request, execution.cancellation());
              writes.wrote(process, reply.writtenRows());
              execution.remember(reply.sequences());
              return reply.metrics();
            });
    int plannedSlices = execution.plan().slices().size();
    return metrics.stream()
        .flatMap(List::stream)
        .filter(slice -> slice.sliceId() < plannedSlices)
        .toList();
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
    SequenceAccess sequences = runner.sequences(query);
    try {
      return runner.run(query, slices, data, sequences, result, execution.cancellation());
    } finally {
      execution.remember(sequences.given());
    }
  }
}
