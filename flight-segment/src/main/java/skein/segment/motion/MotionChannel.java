package skein.segment.motion;

import skein.core.error.SqlError;
import skein.engine.vector.Batch;

/// One sender's way to one receiver. Any thread may call.
public interface MotionChannel {
  /// Hands over a batch that nobody changes any more, after waiting for room.
  ///
  /// @return false if the receiver wants no more rows, or the channel has failed
  boolean send(Batch batch);

  /// Says that all rows were sent. Only the first of this and [#fail] counts.
  void end();

  /// Passes the sender's failure on, and wakes those who wait in [#send]. Never waits.
  void fail(SqlError failure);

  /// Runs `action`, which must not wait, once the receiver wants no more rows.
  void onClose(Runnable action);
}
