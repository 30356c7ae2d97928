package skein.integration.bench.answers;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// A session on Skein and one on PostgreSQL, each in a new schema that is dropped on closing.
record Twins(Connection skein, Connection postgres, String schema) implements AutoCloseable {
  /// What PostgreSQL does in a moment must not take Skein longer than this.
  private static final String SKEIN_TIMEOUT = "30s";

  static Twins open(Database skein, Database postgres, String schema)
      throws IOException, SQLException {
    var twins = new Twins(skein.connect(), postgres.connect(), schema);
    twins.both("CREATE SCHEMA " + schema);
    twins.both("SET search_path = " + schema);
    Sql.execute(twins.skein, "SET statement_timeout = '" + SKEIN_TIMEOUT + "'");
    Sql.execute(
        twins.postgres, "SET statement_timeout = '3s'", "SET jit = off", "SET TimeZone = 'UTC'");
    return twins;
  }

  void both(String sql) throws SQLException {
    Sql.execute(postgres, sql);
    Sql.execute(skein, sql);
  }

  @Override
  public void close() throws SQLException {
    try (skein;
        postgres) {
      both("DROP SCHEMA " + schema + " CASCADE");
    }
  }
}
