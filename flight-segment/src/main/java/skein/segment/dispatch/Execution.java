package skein.segment.dispatch;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import skein.cluster.Snapshot;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.settings.Settings;
import skein.engine.function.SequenceValues;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;

/// One run of a plan.
///
/// @param snapshot stays open until the run has returned
/// @param measured makes every slice report metrics, though it may then stop later than it could
/// @param cancellation stops every slice; it is also cancelled with the run's first failure
/// @param supplied makes the rows of system views and uploads
/// @param sequences what the session has been given by sequences, to which the run adds
public record Execution(
    QueryPlan plan,
    Snapshot snapshot,
    Settings settings,
    long nowMicros,
    boolean measured,
    Cancellation cancellation,
    Function<PlanNode.Supplied, BatchSource> supplied,
    AtomicReference<SequenceValues> sequences) {

  void remember(SequenceValues given) {
    sequences.accumulateAndGet(given, SequenceValues::then);
  }
}
