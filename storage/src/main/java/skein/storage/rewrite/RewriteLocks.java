package skein.storage.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import skein.core.error.SqlError;
import skein.engine.pipeline.Cancellation;

/// Lets one rewrite of a table's parts run at a time. Any thread may unlock.
public final class RewriteLocks {
  /// For each locked table, done when it is unlocked.
  private final Map<Long, CompletableFuture<?>> locked = new ConcurrentHashMap<>();

  public boolean tryLock(long tableId) {
    return locked.putIfAbsent(tableId, new CompletableFuture<>()) == null;
  }

  public void lock(long tableId, Cancellation cancellation) {
    while (!tryLock(tableId)) {
      CompletableFuture<?> unlocked = locked.get(tableId);
      if (unlocked != null) {
        var cancelled = new CompletableFuture<SqlError>();
        cancellation.onCancel(cancelled::complete);
        CompletableFuture.anyOf(unlocked, cancelled).join();
        cancellation.check();
      }
    }
  }

  public void unlock(long tableId) {
    requireNonNull(locked.remove(tableId)).complete(null);
  }
}
