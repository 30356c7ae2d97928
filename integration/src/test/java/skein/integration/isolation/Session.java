package skein.integration.isolation;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import skein.integration.harness.Sql;

/// A connection whose statements give their outcome as text: [#OK], a SQLSTATE, or the rows with
/// commas between them.
final class Session implements AutoCloseable {
  static final String OK = "ok";
  static final String SERIALIZATION_FAILURE = "40001";

  private final Connection connection;

  Session(Connection connection) {
    this.connection = connection;
  }

  String attempt(String sql) {
    try (var statement = connection.createStatement()) {
      return statement.execute(sql) ? String.join(",", Sql.rows(statement.getResultSet())) : OK;
    } catch (SQLException | RuntimeException e) {
      return Sql.stateOf(e).orElseThrow(() -> new AssertionError(sql, e));
    }
  }

  void run(String... statements) throws SQLException {
    Sql.execute(connection, statements);
  }

  /// Runs statements and commits, or rolls back at the first failure and returns its SQLSTATE.
  /// Where a conflict shows, at a write or at the commit, is the database's choice.
  String finish(String... statements) throws SQLException {
    for (String sql : statements) {
      String outcome = attempt(sql);
      if (!outcome.equals(OK)) {
        run("ROLLBACK");
        return outcome;
      }
    }
    return attempt("COMMIT");
  }

  Future<String> start(String sql) {
    var outcome = new FutureTask<>(() -> attempt(sql));
    Thread.ofPlatform().daemon().start(outcome);
    return outcome;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      run("ROLLBACK");
    }
  }
}
