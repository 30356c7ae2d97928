package skein.segment;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.engine.pipeline.Cancellation;

/// The calls that a segment is serving, so that it can stop them before it closes its shards.
final class ActiveCalls {
  private final List<Cancellation> active = new ArrayList<>();
  private final CountDownLatch drained = new CountDownLatch(1);
  private @Nullable Supplier<SqlError> stopReason;

  <T> T run(Cancellation cancellation, Supplier<T> work) {
    enter(cancellation);
    try {
      return work.get();
    } finally {
      leave(cancellation);
    }
  }

  private synchronized void enter(Cancellation cancellation) {
    if (stopReason != null) {
      throw stopReason.get();
    }
    active.add(cancellation);
  }

  private synchronized void leave(Cancellation cancellation) {
    active.remove(cancellation);
    if (stopReason != null && active.isEmpty()) {
      drained.countDown();
    }
  }

  /// Refuses new calls, cancels the others and waits for them.
  void stop(Supplier<SqlError> reason) {
    List<Cancellation> running;
    synchronized (this) {
      stopReason = reason;
      running = List.copyOf(active);
    }
    if (!running.isEmpty()) {
      running.forEach(call -> call.cancel(reason.get()));
      Uninterruptibles.awaitUninterruptibly(drained);
    }
  }
}
