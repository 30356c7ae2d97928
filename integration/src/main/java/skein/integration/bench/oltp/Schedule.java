package skein.integration.bench.oltp;

import com.google.common.math.Quantiles;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// How long a test runs before it is timed, and how long it is timed.
public record Schedule(Duration warmup, Duration timed) {
  /// One call to a database, which fails if the answer is wrong.
  interface Action {
    void run() throws SQLException;
  }

  /// Each action's median time in milliseconds. They take turns, so that noise hits them alike.
  List<Double> medianMillis(List<Action> actions) throws SQLException {
    takeTurns(actions, warmup);
    return takeTurns(actions, timed).stream()
        .map(nanos -> Quantiles.median().compute(nanos) / 1e6)
        .toList();
  }

  private static List<List<Long>> takeTurns(List<Action> actions, Duration length)
      throws SQLException {
    List<List<Long>> nanos = actions.stream().<List<Long>>map(_ -> new ArrayList<>()).toList();
    long end = System.nanoTime() + length.toNanos();
    do {
      for (int i = 0; i < actions.size(); i++) {
        long started = System.nanoTime();
        actions.get(i).run();
        nanos.get(i).add(System.nanoTime() - started);
      }
    } while (System.nanoTime() - end < 0);
    return nanos;
  }
}
