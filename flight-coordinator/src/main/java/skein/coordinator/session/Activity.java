package skein.coordinator.session;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;

/// The statements that are running on this coordinator, and the ways to stop them: by id, by their
/// timeout, and all at once.
public final class Activity implements AutoCloseable {
  /// Each holds a thread.
  public static final int MAX_RUNNING = 2_000;

  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Running> running = new ConcurrentSkipListMap<>();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("statement-timer").daemon().factory());
  private boolean closed;

  public Activity() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /// Registers a statement until the result is closed.
  ///
  /// @param text without secrets
  public synchronized Running begin(Session session, String text, Cancellation cancellation) {
    if (closed) {
      throw shuttingDown();
    }
    if (running.size() >= MAX_RUNNING) {
      throw SqlError.of(
          SqlState.TOO_MANY_CONNECTIONS,
          "this coordinator is already running %d statements",
          MAX_RUNNING);
    }
    var statement = new Running(session, text, cancellation);
    running.put(statement.id, statement);
    return statement;
  }

  /// Oldest first.
  public List<Running> running() {
    return List.copyOf(running.values());
  }

  /// Returns false if no such statement is running.
  public boolean cancel(long id) {
    Running statement = running.get(id);
    if (statement != null) {
      statement.cancellation.cancel(cancelledByUser());
    }
    return statement != null;
  }

  public void cancelAll(Session session, SqlError reason) {
    for (Running statement : running.values()) {
      if (statement.session.equals(session)) {
        statement.cancellation.cancel(reason);
      }
    }
  }

  public static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  public static SqlError cancelledByUser() {
    return SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to user request");
  }

  /// Refuses new statements, cancels those that run, and waits until they have ended.
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    timer.shutdownNow();
    List<Running> remaining = running();
    remaining.forEach(statement -> statement.cancellation.cancel(shuttingDown()));
    remaining.forEach(statement -> statement.ended.join());
  }

  private static SqlError shuttingDown() {
    return SqlError.of(SqlState.ADMIN_SHUTDOWN, "the coordinator is shutting down");
  }

  /// One execution of a statement.
  public final class Running implements AutoCloseable {
    private final long id = lastId.incrementAndGet();
    private final long startMicros = nowMicros();
    private final Session session;

    private final String text;
    private volatile @Nullable String transaction;
    private volatile Cancellation attempt = new Cancellation();
    private final Cancellation cancellation;
    private final @Nullable Future<?> timeout;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private Running(Session session, String text, Cancellation cancellation) {
      this.session = session;

      this.text = text;
      this.cancellation = cancellation;
      cancellation.onCancel(reason -> attempt.cancel(reason));
      long millis = session.settings().statementTimeoutMillis();
      timeout = millis == 0 ? null : timer.schedule(this::timeOut, millis, TimeUnit.MILLISECONDS);
    }

    public long id() {
      return id;
    }

    public long startMicros() {
      return startMicros;
    }

    public Session session() {
      return session;
    }

    /// Null until it is the statement's turn.
    public @Nullable String transaction() {
      return transaction;
    }

    public void runsIn(String name) {
      transaction = name;
    }

    public String text() {
      return text;
    }

    public Cancellation cancellation() {
      return cancellation;
    }

    /// A switch for the next attempt at the statement. A plan that fails cancels its switch, so
    /// each needs its own; cancelling the statement cancels the latest.
    public Cancellation nextAttempt() {
      var next = new Cancellation();
      attempt = next;
      cancellation.check();
      // Any other failure is the statement's, and must also end its wait for the client.
      next.onCancel(
          reason -> {
            if (reason.state() != SqlState.WRITE_CONFLICT) {
              cancellation.cancel(reason);
            }
          });
      return next;
    }

    private void timeOut() {
      cancellation.cancel(
          SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to statement timeout"));
    }

    @Override
    public void close() {
      running.remove(id);
      if (timeout != null) {
        timeout.cancel(false);
      }
      ended.complete(true);
    }
  }
}
