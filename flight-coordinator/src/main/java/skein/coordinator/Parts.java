package skein.coordinator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import skein.core.error.SqlError;

/// The parts of a server, which stop in the reverse of the order in which they started.
final class Parts implements AutoCloseable {
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /// Builds a server, and stops the parts that it has added if that fails.
  static <T> T assemble(Function<Parts, T> server) {
    var parts = new Parts();
    try {
      return server.apply(parts);
    } catch (RuntimeException | Error failure) {
      parts.stop().forEach(failure::addSuppressed);
      throw failure;
    }
  }

  synchronized <T extends AutoCloseable> T add(T part) {
    started.push(part);
    return part;
  }

  /// Stops every part, even if some fail to.
  @Override
  public void close() {
    List<Exception> failures = stop();
    if (!failures.isEmpty()) {
      SqlError error = SqlError.from(failures.getFirst());
      failures.stream().skip(1).forEach(error::addSuppressed);
      throw error;
    }
  }

  private synchronized List<Exception> stop() {
    var failures = new ArrayList<Exception>();
    while (!started.isEmpty()) {
      try {
        started.pop().close();
      } catch (Exception e) {
        failures.add(e);
      }
    }
    return failures;
  }
}
