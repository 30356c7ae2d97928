package skein.integration.bench.oltp;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// Whether a table that was written row by row is scanned as fast as the same rows loaded in bulk.
/// Nothing but the database's own background work tidies it.
public record Scans(
    int rowCount,
    int clientCount,
    Protocol protocol,
    Duration rest,
    Schedule schedule,
    Report report) {
  private static final double MOST_RATIO = 1.2;
  private static final Orders WRITTEN = new Orders("written");
  private static final Orders LOADED = new Orders("loaded");

  private static final List<Query> QUERIES =
      List.of(
          new Query("totals", "SELECT count(*), sum(amount), sum(id) FROM %s"),
          new Query(
              "filter",
              "SELECT count(*), sum(amount) FROM %s WHERE status = 'shipped' AND amount < 5000"),
          new Query(
              "groups",
              "SELECT customer, sum(amount) FROM %s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"));

  private record Query(String name, String template) {

    String on(Orders orders) {
      return template.formatted(orders.table());
    }
  }

  /// @param millis for each query, its median on the written and then on the loaded table
  private record Result(double insertsPerSecond, double updatesPerSecond, List<Double> millis) {
    double written(Query query) {
      return millis.get(2 * QUERIES.indexOf(query));
    }

    double loaded(Query query) {
      return millis.get(2 * QUERIES.indexOf(query) + 1);
    }

    double worstRatio() {
      return QUERIES.stream().mapToDouble(q -> written(q) / loaded(q)).max().orElseThrow();
    }
  }

  public void run(List<Database> databases) throws IOException, SQLException, InterruptedException {
    var results = new ArrayList<Result>();
    for (Database database : databases) {
      results.add(measure(database));
    }
    report.heading(
        String.format(Locale.ROOT, "Scans after %,d inserts and %,d updates", rowCount, updates()),
        databases.stream().map(Database::name));
    report.row("inserts a second", 0, results, Result::insertsPerSecond);
    report.row("updates a second", 0, results, Result::updatesPerSecond);
    for (Query query : QUERIES) {
      String name = query.name();
      report.row(name + " (median ms)", 2, results, result -> result.written(query));
      report.row(name + ", freshly loaded", 2, results, result -> result.loaded(query));
    }
    double ratio = results.getFirst().worstRatio();
    report.target(
        "each takes at most " + MOST_RATIO + " times as long as when freshly loaded",
        ratio,
        ratio <= MOST_RATIO);
    report.endPart();
  }

  private Result measure(Database database) throws IOException, SQLException, InterruptedException {
    WRITTEN.create(database);
    LOADED.create(database);
    report.progress("inserting " + rowCount + " rows one by one", database);
    double insertRate = write(database, WRITTEN.insert(), rowCount);
    report.progress("updating " + updates() + " of them one by one", database);
    double updateRate = write(database, WRITTEN.update(), updates());
    LOADED.loadUpdated(database, rowCount);
    report.progress("resting", database);
    Thread.sleep(rest);

    report.progress("scanning", database);
    try (Connection connection = database.connect()) {
      var scans = new ArrayList<Schedule.Action>();
      for (Query query : QUERIES) {
        List<String> expected = Sql.rows(connection, query.on(LOADED));
        for (String sql : List.of(query.on(WRITTEN), query.on(LOADED))) {
          scans.add(() -> Report.checkAnswer(database, sql, Sql.rows(connection, sql), expected));
        }
      }
      return new Result(insertRate, updateRate, schedule.medianMillis(scans));
    }
  }

  /// Returns the calls a second.
  private double write(Database database, Clients.Write write, int calls)
      throws IOException, SQLException, InterruptedException {
    try (var clients =
        new Clients(Route.to(database, List.of(protocol)).getFirst(), clientCount, write)) {
      var stopwatch = Stopwatch.createStarted();
      clients.runUpTo(calls);
      return calls * 1e9 / stopwatch.elapsed().toNanos();
    }
  }

  private int updates() {
    return rowCount / Orders.UPDATE_STRIDE;
  }
}
