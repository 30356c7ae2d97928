package skein.integration.bench;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import skein.app.tpch.TpchSql;

/// Runs TPC-H's queries on Skein and on DuckDB, which hold the same data.
final class TpchComparison {
  /// @param problem why Skein's answer does not count, if it doesn't
  record Trial(int query, String sql, Duration skein, Duration duckDb, Optional<String> problem) {}

  private final Connection skein;
  private final Connection duckDb;
  private final TpchParameters parameters;

  TpchComparison(Connection skein, Connection duckDb, TpchParameters parameters) {
    this.skein = skein;
    this.duckDb = duckDb;
    this.parameters = parameters;
  }

  /// Runs one query on each, with new constants.
  Trial run(int query) throws SQLException {
    String sql = TpchSql.query(query, parameters.draw(query));
    Answer expected = Answer.fetch(duckDb, sql);
    try {
      Answer actual = Answer.fetch(skein, sql);
      return new Trial(
          query, sql, actual.time(), expected.time(), expected.differenceTo(actual, sql));
    } catch (SQLException
        | RuntimeException e) { // The driver's errors in mid-stream are unchecked.
      String message = String.valueOf(e.getMessage()).replace(sql, "...");
      return new Trial(query, sql, Duration.ZERO, expected.time(), Optional.of(message));
    }
  }
}
