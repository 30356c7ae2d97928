package skein.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Repeats a chore until it is closed. It has a thread of its own, which busy queries cannot starve
/// and nothing interrupts. A failure is logged when it first occurs, and the chore is tried again.
public final class Periodic implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Periodic.class);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;

  public Periodic(String name, Duration pause, Runnable chore) {
    thread = Thread.ofPlatform().name(name).daemon().start(() -> repeat(name, pause, chore));
  }

  private void repeat(String name, Duration pause, Runnable chore) {
    String lastFailure = null;
    while (!Uninterruptibles.awaitUninterruptibly(closed, pause)) {
      try {
        chore.run();
        lastFailure = null;
      } catch (RuntimeException | OutOfMemoryError e) {
        SqlError error = SqlError.from(e);
        if (!error.getMessage().equals(lastFailure)) {
          boolean isBug = error.state() == SqlState.INTERNAL_ERROR;
          LOG.atWarn().setCause(isBug ? e : null).log("{}: {}", name, error.getMessage());
        }
        lastFailure = error.getMessage();
      }
    }
  }

  /// Waits for a run that has begun.
  @Override
  public void close() {
    closed.countDown();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
