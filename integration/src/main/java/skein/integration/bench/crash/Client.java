package skein.integration.bench.crash;

import com.google.common.collect.Multiset;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.arrow.flight.FlightRuntimeException;
import skein.integration.harness.FlightSession;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Repeats a job as an application would: it rolls back after a conflict, and connects again after
/// an outage. Any other failure ends it.
final class Client {
  private static final Duration RECONNECT_DELAY = Duration.ofMillis(500);
  private static final String NO_ANSWER = "no answer";

  /// Deadlock, serialization failure, lock timeout.
  private static final Set<String> CONFLICTS = Set.of("40P01", "40001", "55P03");

  /// A process is away, has lost its lease, or has forgotten the session.
  private static final Set<String> OUTAGES =
      Set.of(NO_ANSWER, "08006", "08007", "57P01", "57P03", "72000", "28000");

  private final Warehouse warehouse;
  private final int port;
  private final Job job;
  private final Duration pause;
  private final Multiset<String> failures;

  /// @param pause between two runs of the job
  /// @param failures counts the expected ones by SQLSTATE
  Client(Warehouse warehouse, int port, Job job, Duration pause, Multiset<String> failures) {
    this.warehouse = warehouse;
    this.port = port;
    this.job = job;
    this.pause = pause;
    this.failures = failures;
  }

  void runUntil(BooleanSupplier isDone) throws IOException, InterruptedException {
    while (!isDone.getAsBoolean()) {
      try (FlightSession session = warehouse.openSession(port)) {
        while (!isDone.getAsBoolean()) {
          runOnce(session);
          Thread.sleep(pause);
        }
      } catch (FlightRuntimeException e) {
        String state = Sql.stateOf(e).orElse(NO_ANSWER);
        if (!OUTAGES.contains(state)) {
          throw new Violation("unexpected failure: " + e.getMessage());
        }
        failures.add(state);
        Thread.sleep(RECONNECT_DELAY);
      }
    }
  }

  private void runOnce(FlightSession session) {
    try {
      job.runOnce(session);
    } catch (FlightRuntimeException e) {
      String state = Sql.stateOf(e).orElse(NO_ANSWER);
      if (!CONFLICTS.contains(state)) {
        throw e;
      }
      failures.add(state);
      session.execute("ROLLBACK");
    }
  }
}
