package skein.segment.flight;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.segment.motion.MotionId;

/// What both ends of a segment's port agree on.
final class Wire {
  /// The type of every action. Its number changes with anything that the port sends or takes.
  static final String ACTION = "skein.segment.2";

  /// A peer that does not answer a ping within [#PING_TIMEOUT] has vanished. gRPC pings no more
  /// often than this.
  static final Duration PING_INTERVAL = Duration.ofSeconds(10);

  static final Duration PING_TIMEOUT = Duration.ofSeconds(10);

  /// What a stream may have in flight; left to itself, gRPC would raise it to 8 MB.
  static final int WINDOW_BYTES = 1 << 20;

  /// The ticket of a `DoGet`, and the command of a `DoPut`.
  record Motion(MotionId id, List<SqlType> types) {}

  /// An action's first result, which is followed by the reply if there is no failure. A failure
  /// travels in a message because gRPC's status holds only 8 KB.
  record Verdict(SqlError.@Nullable Report failure) {}

  private Wire() {}
}
