package skein.integration.harness;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.arrow.util.AutoCloseables;

/// Closes what is still open when the JVM ends, as at Ctrl-C. The newest goes first, so a server
/// stops before its directory is deleted.
final class AtExit {
  private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(AtExit::closeAll));
  }

  private AtExit() {}

  static void close(AutoCloseable resource) {
    OPEN.push(resource);
  }

  static void forget(AutoCloseable resource) {
    OPEN.remove(resource);
  }

  private static void closeAll() {
    AutoCloseables.closeNoChecked(AutoCloseables.all(List.copyOf(OPEN)));
  }
}
