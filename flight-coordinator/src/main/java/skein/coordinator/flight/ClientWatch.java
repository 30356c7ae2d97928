package skein.coordinator.flight;

import io.grpc.Context;
import java.util.function.Supplier;
import skein.coordinator.session.Activity;
import skein.core.error.SqlError;
import skein.engine.pipeline.Cancellation;

/// Cancels a statement when the client cancels its call or vanishes.
final class ClientWatch implements AutoCloseable {
  private final Cancellation cancellation = new Cancellation();
  private final Context call = Context.current();
  private final Context.CancellationListener listener;

  /// Watches the call that the current thread serves.
  ClientWatch() {
    this(Activity::cancelledByUser);
  }

  ClientWatch(Supplier<SqlError> reason) {
    listener = _ -> cancellation.cancel(reason.get());
    // The network's thread tells of it, and must not wait for whatever a cancellation sets off.
    call.addListener(
        listener, task -> Thread.ofPlatform().name("client-cancel").daemon().start(task));
  }

  Cancellation cancellation() {
    return cancellation;
  }

  @Override
  public void close() {
    call.removeListener(listener);
  }
}
