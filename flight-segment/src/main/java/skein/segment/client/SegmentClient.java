package skein.segment.client;

import java.util.List;
import skein.core.type.SqlType;
import skein.engine.pipeline.Cancellation;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;

/// One segment, wherever it runs. Any thread may call.
public interface SegmentClient {
  /// Waits for the reply. Cancelling stops the work in the segment, and so does the caller's death.
  <R extends Record> R call(Request<R> request, Cancellation cancellation);

  /// Has the rows that the segment sends in a motion delivered to `receiver`. Does not wait.
  void subscribe(MotionId motion, List<SqlType> types, MotionChannel receiver);

  /// A channel to the segment, for a coordinator, which has no port that segments could call.
  MotionChannel publish(MotionId motion, List<SqlType> types);
}
