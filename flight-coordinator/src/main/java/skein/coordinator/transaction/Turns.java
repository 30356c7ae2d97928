package skein.coordinator.transaction;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;

/// Orders the statements of a block. They take turns, but a query gives its turn up once it has
/// started: its client may run more statements while it reads the rows.
final class Turns {
  private record Query(int command, Cancellation cancellation) {}

  private final List<Query> queries = new ArrayList<>();
  private boolean isTaken;

  /// The statements that run or wait.
  private int busy;

  private long arrivals;

  /// Waits for the turn. Each call that returns is followed by one of [#leave].
  synchronized void enter(Cancellation cancellation) {
    busy++;
    arrivals++;
    if (isTaken) {
      cancellation.onCancel(_ -> wake());
      awaitUninterruptibly(() -> !isTaken || cancellation.isCancelled(), Long.MAX_VALUE);
      if (isTaken) {
        busy--;
        cancellation.check();
      }
    }
    isTaken = true;
  }

  /// Gives the turn up, and returns what to run when the query has ended, to have it again.
  synchronized Runnable stepAside(int command, Cancellation cancellation) {
    var query = new Query(command, cancellation);
    queries.add(query);
    isTaken = false;
    notifyAll();
    return () -> resume(query);
  }

  private synchronized void resume(Query query) {
    queries.remove(query);
    notifyAll();
    awaitUninterruptibly(() -> !isTaken, Long.MAX_VALUE);
    isTaken = true;
  }

  /// If no statement is left, returns how many have ever entered.
  synchronized OptionalLong leave() {
    isTaken = false;
    notifyAll();
    return --busy == 0 ? OptionalLong.of(arrivals) : OptionalLong.empty();
  }

  /// Takes the turn, unless a statement has entered since [#leave] returned `seen`.
  synchronized boolean enterIfIdleSince(long seen) {
    if (arrivals != seen) {
      return false;
    }
    enter(new Cancellation());
    return true;
  }

  synchronized boolean isIdle() {
    return busy == 0;
  }

  /// Ends the queries from `command` on, whose view of the transaction's rows is about to change.
  ///
  /// @param grace how long they may take to end by themselves
  void stopQueries(int command, Duration grace) {
    BooleanSupplier haveEnded =
        () -> queries.stream().noneMatch(query -> query.command() >= command);
    List<Query> remaining;
    synchronized (this) {
      awaitUninterruptibly(haveEnded, grace.toNanos());
      remaining = queries.stream().filter(query -> query.command() >= command).toList();
    }
    for (Query query : remaining) {
      query
          .cancellation()
          .cancel(
              SqlError.of(
                      SqlState.INVALID_CURSOR_STATE,
                      "the result was closed by the end or the rollback of its transaction")
                  .hint("Read all rows before COMMIT or ROLLBACK."));
    }
    awaitUninterruptibly(haveEnded, Long.MAX_VALUE);
  }

  private synchronized void wake() {
    notifyAll();
  }

  private synchronized void awaitUninterruptibly(BooleanSupplier condition, long maxNanos) {
    boolean interrupted = false;
    long start = System.nanoTime();
    for (long waited = 0;
        waited < maxNanos && !condition.getAsBoolean();
        waited = System.nanoTime() - start) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, maxNanos - waited);
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
