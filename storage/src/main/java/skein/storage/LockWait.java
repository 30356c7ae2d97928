package skein.storage;

import java.util.concurrent.CompletableFuture;

/// One transaction waits for a row or a unique key that another holds.
///
/// @param over done when the holder has ended or given something up, or the waiter was rolled back.
///   From then on this wait is no part of any deadlock; storage looks again, and may wait anew
public record LockWait(String waiter, String holder, long tableId, CompletableFuture<?> over) {
  /// Does the waiting, and so knows who waits for whom. No lock of the shard is held meanwhile.
  public interface Waiter {
    /// Returns once the wait is over, or throws to give up: on a timeout, a cancel or a deadlock.
    void await(LockWait wait);
  }
}
