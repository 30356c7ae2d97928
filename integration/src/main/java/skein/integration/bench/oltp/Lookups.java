package skein.integration.bench.oltp;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// What one client pays for a row by its primary key, beyond what it pays for `SELECT 1`.
public record Lookups(int rowCount, Schedule schedule, Report report) {
  private static final double MOST_EXTRA_MILLIS = 0.3;

  /// Keys are scattered by multiplying modulo a prime, so no min/max can stand in for the index.
  private static final long MULTIPLIER = 2_654_435_761L;

  private static final long PRIME = 4_294_967_311L;
  private static final int ROWS_OF_A_LOAD = 10_000_000;

  /// Medians, in milliseconds.
  private record Result(
      double one, double lookup, double preparedOne, double preparedEcho, double preparedLookup) {
    double extra() {
      return lookup - one;
    }

    double preparedExtra() {
      return preparedLookup - preparedOne;
    }
  }

  public void run(List<Database> databases) throws IOException, SQLException {
    var results = new ArrayList<Result>();
    for (Database database : databases) {
      try (Connection connection = database.connect()) {
        load(database, connection);
        results.add(measure(database, connection));
      }
    }
    report.heading(
        String.format(Locale.ROOT, "Key lookups in %,d rows (median ms)", rowCount),
        databases.stream().map(Database::name));
    report.row("SELECT 1", 3, results, Result::one);
    report.row("lookup", 3, results, Result::lookup);
    report.row("prepared SELECT 1", 3, results, Result::preparedOne);
    report.row("prepared SELECT ?", 3, results, Result::preparedEcho);
    report.row("prepared lookup", 3, results, Result::preparedLookup);
    target("lookup", results.getFirst().extra());
    target("prepared lookup", results.getFirst().preparedExtra());
    report.endPart();
  }

  private void target(String name, double extraMillis) {
    report.target(
        "a " + name + " takes at most " + MOST_EXTRA_MILLIS + " ms more",
        extraMillis,
        extraMillis <= MOST_EXTRA_MILLIS);
  }

  /// The table has its name only once it is complete, so a later run can reuse it.
  private void load(Database database, Connection connection) throws SQLException {
    try {
      Sql.rows(connection, "SELECT id FROM " + table() + " LIMIT 1");
      return;
    } catch (SQLException e) {
      if (!Sql.stateOf(e).equals(Optional.of("42P01"))) {
        throw e;
      }
    }
    report.progress("loading " + rowCount + " rows", database);
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS loading",
        "CREATE TABLE loading (id bigint NOT NULL, position int, kind smallint, price bigint)");
    for (long first = 0; first < rowCount; first += ROWS_OF_A_LOAD) {
      Sql.execute(
          connection,
          """
          INSERT INTO loading
          SELECT n * %d %% %d, n, n %% 100, n %% 9973 FROM generate_series(%d::bigint, %d) n
          """
              .formatted(MULTIPLIER, PRIME, first, Math.min(first + ROWS_OF_A_LOAD, rowCount) - 1));
    }
    report.progress("indexing", database);
    Sql.execute(
        connection,
        "ALTER TABLE loading ADD CONSTRAINT " + table() + "_pkey PRIMARY KEY (id)",
        "VACUUM ANALYZE loading",
        "CHECKPOINT",
        "ALTER TABLE loading RENAME TO " + table());
  }

  private Result measure(Database database, Connection connection) throws SQLException {
    report.progress("looking keys up", database);
    String lookup = "SELECT position, kind, price FROM " + table() + " WHERE id = ";
    var random = new Random(1);
    try (PreparedStatement preparedOne = connection.prepareStatement("SELECT 1");
        PreparedStatement echo = connection.prepareStatement("SELECT ?::bigint");
        PreparedStatement prepared = connection.prepareStatement(lookup + "?")) {

      List<Double> millis =
          schedule.medianMillis(
              List.of(
                  () -> checkOne(database, Sql.rows(connection, "SELECT 1")),
                  () -> {
                    long n = random.nextInt(rowCount);
                    checkRow(database, n, Sql.rows(connection, lookup + key(n)));
                  },
                  () -> checkOne(database, Sql.rows(preparedOne.executeQuery())),
                  () -> {
                    echo.setLong(1, 1);
                    checkOne(database, Sql.rows(echo.executeQuery()));
                  },
                  () -> {
                    long n = random.nextInt(rowCount);
                    prepared.setLong(1, key(n));
                    checkRow(database, n, Sql.rows(prepared.executeQuery()));
                  }));
      return new Result(millis.get(0), millis.get(1), millis.get(2), millis.get(3), millis.get(4));
    }
  }

  private static void checkOne(Database database, List<String> rows) {
    Report.checkAnswer(database, "SELECT 1", rows, List.of("1"));
  }

  private static void checkRow(Database database, long n, List<String> rows) {
    Report.checkAnswer(
        database, "key " + key(n), rows, List.of(n + "|" + n % 100 + "|" + n % 9973));
  }

  private static long key(long n) {
    return n * MULTIPLIER % PRIME;
  }

  private String table() {
    return "items_" + rowCount;
  }
}
