package skein.segment.dispatch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.cluster.Sequences;
import skein.core.plan.PlanNode;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.core.value.Datum;
import skein.engine.function.SequenceAccess;
import skein.engine.function.SequenceValues;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.vector.Batch;
import skein.segment.client.Command;
import skein.segment.client.Fanout;
import skein.segment.client.LockRequest;
import skein.segment.client.QuerySpec;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;
import skein.segment.client.Topology;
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

  /// Returns the slices' metrics, which are complete only if the run is measured.
  ///
  /// @param locks what each segment locks before it starts
  List<SliceMetrics> run(
      Launch launch,
      @Nullable Command command,
      List<LockRequest> locks,
      BatchSink result,
      Writes writes) {
    Execution execution = launch.execution();
    execution.cancellation().check();
    QuerySpec query = describe(launch);
    ShortAnswer answer = launch.shortAnswer();
    SortedMap<Integer, List<Slice>> shares = launch.layout().slicesByProcess();
    if (answer != null) {
      shares.remove(MotionId.COORDINATOR);
    }
    // The coordinator and its top slice come first, and so get the calling thread.
    List<Request.Ran> replies =
        Fanout.map(
            List.copyOf(shares.keySet()),
            execution.cancellation(),
            process -> {
              List<Slice> slices = requireNonNull(shares.get(process));
              if (process == MotionId.COORDINATOR) {
                return runHere(query, slices, execution, result);
              }
              boolean mayWrite = launch.footprint().writingSegments().contains(process);
              int answering = answer == null ? Topology.NONE : answer.sliceId();
              var request = new Request.Run(query, slices, answering, command, mayWrite, locks);
              Request.Ran reply =
                  segments
                      .of(query.shardMap().segments().get(process))
                      .call(request, execution.cancellation());
              writes.wrote(process, reply.writtenRows());
              execution.remember(reply.sequences());
              return reply;
            });
    if (answer != null) {
      var rows = new ArrayList<List<@Nullable Datum>>();
      replies.forEach(reply -> rows.addAll(reply.answer()));
      if (answer.top().root() instanceof PlanNode.Receive receive) {
        deliver(Batch.ofRows(receive.types(), rows), result);
      } else {
        var _ = runHere(query, List.of(answer.topOver(rows)), execution, result);
      }
      return List.of();
    }
    int plannedSlices = execution.plan().slices().size();
    return replies.stream()
        .flatMap(reply -> reply.metrics().stream())
        .filter(slice -> slice.sliceId() < plannedSlices)
        .toList();
  }

  private static void deliver(Batch rows, BatchSink result) {
    BatchSink.Writer writer = result.open();
    if (rows.rowCount() > 0) {
      var _ = writer.accept(rows);
    }
    writer.finish();
  }

  private QuerySpec describe(Launch launch) {
    Execution execution = launch.execution();
    return new QuerySpec(
        queryPrefix + lastQuery.incrementAndGet(),
        launch.layout().topology(),
        execution.snapshot().shardMap(),
        execution.snapshot().timestamp(),
        execution.settings(),
        execution.nowMicros(),
        execution.measured(),
        execution.snapshot().lastSequenceSet(),
        execution.sequences().get());
  }

  private Request.Ran runHere(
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
      List<SliceMetrics> metrics =
          runner.run(query, slices, data, sequences, _ -> result, execution.cancellation());
      return new Request.Ran(metrics, List.of(), Map.of(), SequenceValues.NONE);
    } finally {
      execution.remember(sequences.given());
    }
  }
}
