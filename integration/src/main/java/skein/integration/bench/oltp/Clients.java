package skein.integration.bench.oltp;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.primitives.ImmutableLongArray;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import skein.integration.harness.Database;

/// Connections that run the same write at once, each call in a transaction of its own. Their calls
/// are numbered from 1, without gaps.
final class Clients implements AutoCloseable {
  /// A statement that writes one row, and its parameters for each call's number.
  record Write(String sql, LongFunction<long[]> parameters) {}

  private final Database database;
  private final Write write;
  private final List<Route.Writer> writers = new ArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private volatile boolean hasFailed;

  Clients(Route route, int count, Write write) throws IOException, SQLException {
    this.database = route.database();
    this.write = write;
    while (writers.size() < count) {
      writers.add(route.open(write.sql()));
    }
  }

  long calls() {
    return calls.get();
  }

  /// Returns each call's time in nanoseconds.
  ImmutableLongArray runFor(Duration length) throws SQLException, InterruptedException {
    long end = System.nanoTime() + length.toNanos();
    return run(last -> System.nanoTime() - end < 0 || last == 0);
  }

  void runUpTo(long lastNumber) throws SQLException, InterruptedException {
    run(last -> last < lastNumber);
  }

  /// @param goesOn takes the number of the last call
  private ImmutableLongArray run(LongPredicate goesOn) throws SQLException, InterruptedException {
    var nanos = ImmutableLongArray.builder();
    // Apache's JDBC driver spins. On virtual threads that can hold every carrier for ever.
    try (var threads = Executors.newFixedThreadPool(writers.size())) {
      List<Future<ImmutableLongArray>> clients =
          writers.stream().map(each -> threads.submit(() -> repeat(each, goesOn))).toList();
      for (Future<ImmutableLongArray> client : clients) {
        nanos.addAll(client.get());
      }
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw (SQLException) cause;
    }
    return nanos.build();
  }

  private ImmutableLongArray repeat(Route.Writer writer, LongPredicate goesOn) throws SQLException {
    var nanos = ImmutableLongArray.builder();
    try {
      for (long last = calls.get(); !hasFailed && goesOn.test(last); last = calls.get()) {
        if (calls.compareAndSet(last, last + 1)) {
          long started = System.nanoTime();
          long written = writer.write(write.parameters().apply(last + 1));
          Report.checkAnswer(database, write.sql(), written, 1L);
          nanos.add(System.nanoTime() - started);
        }
      }
    } catch (SQLException | RuntimeException e) {
      hasFailed = true;
      throw e;
    }
    return nanos.build();
  }

  @Override
  public void close() throws SQLException {
    for (Route.Writer writer : writers) {
      writer.close();
    }
  }
}
