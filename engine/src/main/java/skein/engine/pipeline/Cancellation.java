package skein.engine.pipeline;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import skein.core.error.SqlError;

/// The one switch that stops a query in a process. Workers are never interrupted, because that
/// would close the files they share: they check between batches, and waits register a wake-up.
public final class Cancellation {
  private final CompletableFuture<SqlError> reason = new CompletableFuture<>();

  /// Only the first reason counts.
  public void cancel(SqlError why) {
    reason.complete(why);
  }

  public boolean isCancelled() {
    return reason.isDone();
  }

  /// Throws the reason if there is one.
  public void check() {
    if (reason.isDone()) {
      throw reason.join();
    }
  }

  /// Runs `action` on the cancelling thread, or now if that has happened.
  public void onCancel(Consumer<SqlError> action) {
    var _ = reason.thenAccept(action);
  }
}
