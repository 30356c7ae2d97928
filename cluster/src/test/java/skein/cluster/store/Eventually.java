package skein.cluster.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import skein.core.error.SqlError;

/// Waits for what other threads and processes are about to bring about.
public final class Eventually {
  private static final Duration GIVE_UP = Duration.ofSeconds(40);

  private Eventually() {}

  public static void holds(Runnable assertion) {
    long start = System.nanoTime();
    while (true) {
      try {
        assertion.run();
        return;
      } catch (AssertionError | SqlError e) {
        if (System.nanoTime() - start > GIVE_UP.toNanos()) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(25));
      }
    }
  }
}
