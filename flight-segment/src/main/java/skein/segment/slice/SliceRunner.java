package skein.segment.slice;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import skein.cluster.Sequences;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.core.type.SqlType;
import skein.engine.function.SequenceAccess;
import skein.engine.memory.MemoryAccount;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.segment.client.Fanout;
import skein.segment.client.QuerySpec;
import skein.segment.client.SegmentClient;
import skein.segment.client.SegmentClients;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;
import skein.segment.motion.Switchboard;

/// Runs slices in one process. Any thread may call.
public final class SliceRunner {
  private static final int WORKERS = Runtime.getRuntime().availableProcessors();

  private final int process;
  private final SegmentClients segments;
  private final Sequences sequences;
  private final MemoryBudget memory;
  private final Switchboard switchboard = new Switchboard();

  /// @param process a segment's id, or [MotionId#COORDINATOR]
  public SliceRunner(
      int process, SegmentClients segments, Sequences sequences, MemoryBudget memory) {
    this.sequences = sequences;
    this.process = process;
    this.segments = segments;
    this.memory = memory;
  }

  /// Where other processes' ends of motions meet this one's.
  public Switchboard switchboard() {
    return switchboard;
  }

  public SequenceAccess sequences(QuerySpec query) {
    return new SequenceAccess(new Counters(sequences, query.lastSequenceSet()), query.sequences());
  }

  /// Runs `slices` side by side, the first on this thread, and returns when all have stopped and
  /// their memory is free. The first failure cancels `cancellation`.
  ///
  /// @param results by id, for the slices that send their rows to no other
  public List<SliceMetrics> run(
      QuerySpec query,
      List<Slice> slices,
      LocalData data,
      SequenceAccess sequenceAccess,
      IntFunction<BatchSink> results,
      Cancellation cancellation) {
    try (MemoryAccount account = memory.openAccount()) {
      return Fanout.map(
              slices,
              cancellation,
              slice -> {
                var context =
                    new QueryContext(
                        query.settings(),
                        query.nowMicros(),
                        WORKERS,
                        account,
                        new Cancellation(),
                        sequenceAccess);
                return new SliceInstance(this, query, slice, data, context)
                    .run(results.apply(slice.id()), cancellation);
              })
          .stream()
          .flatMap(Optional::stream)
          .toList();
    }
  }

  int process() {
    return process;
  }

  /// Receivers call their senders, except that a coordinator calls its receivers.
  void subscribe(QuerySpec query, MotionId motion, List<SqlType> types, MotionChannel receiver) {
    if (motion.sender() == process || motion.sender() == MotionId.COORDINATOR) {
      switchboard.attach(motion, receiver);
    } else {
      segment(query, motion.sender()).subscribe(motion, types, receiver);
    }
  }

  MotionChannel publish(QuerySpec query, MotionId motion, List<SqlType> types) {
    return process == MotionId.COORDINATOR && motion.receiver() != process
        ? segment(query, motion.receiver()).publish(motion, types)
        : switchboard.claim(motion);
  }

  private SegmentClient segment(QuerySpec query, int id) {
    return segments.of(query.shardMap().segments().get(id));
  }
}
