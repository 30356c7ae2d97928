package skein.integration.bench;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/// Runs queries on Skein and on DuckDB, which hold the same data.
record Comparison(Connection skein, Connection duckDb) {
  /// @param problem why Skein's answer does not count, if it doesn't
  record Trial(
      String query, String sql, Duration skein, Duration duckDb, Optional<String> problem) {}

  Trial run(Suite.Query query) throws SQLException {
    String sql = query.sql();
    Answer expected = Answer.fetch(duckDb, sql);
    try {
      Answer actual = Answer.fetch(skein, sql);
      Optional<String> difference =
          query.isTotallyOrdered()
              ? expected.differenceInOrder(actual)
              : expected.differenceTo(actual, sql);
      return new Trial(query.name(), sql, actual.time(), expected.time(), difference);
    } catch (SQLException | RuntimeException e) {
      // The driver's errors in mid-stream are unchecked.
      String message = String.valueOf(e.getMessage()).replace(sql, "...");
      return new Trial(query.name(), sql, Duration.ZERO, expected.time(), Optional.of(message));
    }
  }
}
