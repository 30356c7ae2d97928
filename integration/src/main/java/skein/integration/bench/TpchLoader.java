package skein.integration.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import skein.app.tpch.TpchData;
import skein.app.tpch.TpchSql;
import skein.integration.harness.LocalS3;
import skein.integration.harness.Sql;

/// Loads the same files into Skein and DuckDB. A load's time ends when the rows are durable and the
/// statistics are there.
record TpchLoader(TpchData data) {
  /// `lineitem` ships from 1992 to 1998, and 56% of it until the end of this year.
  private static final int LAST_COLD_YEAR = 1995;

  static Connection openDuckDb(Path file) throws SQLException {
    var settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:" + file, settings);
  }

  Duration loadDuckDb(Connection duckDb) throws SQLException {
    List<String> schema =
        TpchSql.createTables().stream()
            .map(create -> create.substring(0, create.lastIndexOf("DISTRIBUTED")))
            .toList();
    return load(duckDb, schema, "CHECKPOINT");
  }

  Duration loadSkein(Connection skein, boolean partitioned) throws SQLException {
    return load(
        skein, partitioned ? TpchSql.createPartitionedTables() : TpchSql.createTables(), "ANALYZE");
  }

  /// Moves the older half of a partitioned `lineitem`.
  static Duration moveToS3(Connection skein, LocalS3 s3) throws SQLException {
    run(skein, List.of(s3.createTablespace("cold")));
    return run(skein, TpchSql.moveOldPartitions(LAST_COLD_YEAR, "cold"));
  }

  private Duration load(Connection connection, List<String> schema, String last)
      throws SQLException {
    var statements = new ArrayList<>(schema);
    TpchData.TABLES.forEach(table -> statements.add(TpchSql.copy(data, table)));
    statements.add(last);
    return run(connection, statements);
  }

  private static Duration run(Connection connection, List<String> statements) throws SQLException {
    long started = System.nanoTime();
    Sql.execute(connection, statements.toArray(String[]::new));
    return Duration.ofNanos(System.nanoTime() - started);
  }
}
