package skein.app.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The life of a process that serves until a signal ends it.
public final class ServerProcess {
  /// The line that a server prints when clients can connect starts with this.
  public static final String READY = "ready: ";

  private static final Logger LOG = LoggerFactory.getLogger(ServerProcess.class);

  /// The rest of the heap is for what is not accounted, and gives the collector room.
  private static final double ACCOUNTED_SHARE_OF_HEAP = 0.7;

  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

  private ServerProcess() {}

  /// Makes the data directory if need be, and logs to a file in it.
  public static ServerProcess in(Path dataDirectory) throws IOException {
    PrivateFiles.createDirectories(dataDirectory);
    Logging.writeTo(dataDirectory.resolve("skein.log"));
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> LOG.error("The thread {} failed", thread.getName(), error));
    var process = new ServerProcess();
    Runtime.getRuntime().addShutdownHook(new Thread(process::closeAll, "shutdown"));
    return process;
  }

  /// What caches and queries may use together.
  public long memoryBytes() {
    return (long) (Runtime.getRuntime().maxMemory() * ACCOUNTED_SHARE_OF_HEAP);
  }

  /// Closes `resource` when the process ends, before those that were added earlier.
  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  /// Prints that the server is ready, and never returns.
  public void serve(PrintWriter out, String description) throws InterruptedException {
    LOG.info("Ready: {}", description);
    out.println(READY + description);
    out.flush();
    new CountDownLatch(1).await();
  }

  private void closeAll() {
    for (AutoCloseable resource : resources) {
      try {
        resource.close();
      } catch (Exception e) {
        LOG.warn("Could not close a {}", resource.getClass().getSimpleName(), e);
      }
    }
    LOG.info("Stopped");
  }
}
