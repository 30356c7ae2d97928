package skein.segment.lock;

import org.jspecify.annotations.Nullable;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Command;

/// Who asks for a lock, and for how long.
///
/// @param command null for a statement that only reads, outside any transaction
/// @param timeoutMillis bounds each wait; 0 for no bound
public record Waiter(@Nullable Command command, long timeoutMillis, Cancellation cancellation) {
  @Nullable String transaction() {
    return command == null ? null : command.transaction();
  }
}
