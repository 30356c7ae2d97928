package skein.integration.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import skein.integration.harness.Sql;

/// Loads the same files into Skein and DuckDB. A load's time ends when the rows are durable and the
/// statistics are there.
record Loader(Suite suite) {
  static Connection openDuckDb(Path file) throws SQLException {
    var settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:" + file, settings);
  }

  Duration loadDuckDb(Connection duckDb) throws SQLException {
    List<String> schema =
        suite.createTables(false).stream()
            .map(create -> create.substring(0, create.lastIndexOf("DISTRIBUTED")))
            .toList();
    return load(duckDb, schema, "CHECKPOINT");
  }

  Duration loadSkein(Connection skein, boolean forS3) throws SQLException {
    return load(skein, suite.createTables(forS3), "ANALYZE");
  }

  private Duration load(Connection connection, List<String> schema, String last)
      throws SQLException {
    var statements = new ArrayList<>(schema);
    statements.addAll(suite.copyTables());
    statements.add(last);
    return run(connection, statements);
  }

  static Duration run(Connection connection, List<String> statements) throws SQLException {
    long started = System.nanoTime();
    Sql.execute(connection, statements.toArray(String[]::new));
    return Duration.ofNanos(System.nanoTime() - started);
  }
}
