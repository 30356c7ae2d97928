package skein.engine.pipeline;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import skein.core.error.SqlError;

/// Runs tasks side by side.
public final class Workers {
  private Workers() {}

  /// Runs `task` for each number below `count` on up to [QueryContext#workers] threads, the
  /// caller's among them, and waits for all. The first failure cancels the query and is thrown.
  public static void run(QueryContext context, int count, IntConsumer task) {
    var next = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            for (int index = next.getAndIncrement();
                index < count;
                index = next.getAndIncrement()) {
              context.cancellation().check();
              task.accept(index);
            }
          } catch (RuntimeException | Error failure) {
            context.cancellation().cancel(SqlError.from(failure));
          }
        };
    var others = new ArrayList<Thread>();
    while (others.size() + 1 < Math.min(count, context.workers())) {
      others.add(Thread.startVirtualThread(worker));
    }
    worker.run();
    others.forEach(Uninterruptibles::joinUninterruptibly);
    context.cancellation().check();
  }
}
