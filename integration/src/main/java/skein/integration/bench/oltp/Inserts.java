package skein.integration.bench.oltp;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.primitives.ImmutableLongArray;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// The rate at which clients insert single rows into a table with a primary key.
public record Inserts(int clientCount, List<Protocol> protocols, Schedule schedule, Report report) {
  private static final double LEAST_SHARE_OF_PEER = 0.5;
  private static final Orders ORDERS = new Orders("inserted");

  private record Result(
      ImmutableLongArray nanos, Duration elapsed, Duration serverCpu, Duration clientCpu) {
    double rowsPerSecond() {
      return nanos.length() * 1e9 / elapsed.toNanos();
    }

    double millisAt(int percentile) {
      return Quantiles.percentiles().index(percentile).compute(nanos.toArray()) / 1e6;
    }

    double microsPerRow(Duration time) {
      return time.toNanos() / 1e3 / nanos.length();
    }
  }

  public void run(List<Database> databases) throws IOException, SQLException, InterruptedException {
    var results = new ArrayList<Result>();
    List<Route> routes =
        databases.stream().flatMap(each -> Route.to(each, protocols).stream()).toList();
    for (Route route : routes) {
      results.add(measure(route));
    }
    report.heading(
        "Single-row inserts by " + clientCount + " clients", routes.stream().map(Route::name));
    report.row("rows a second", 0, results, Result::rowsPerSecond);
    report.row("median (ms)", 2, results, result -> result.millisAt(50));
    report.row("99th percentile (ms)", 2, results, result -> result.millisAt(99));
    report.row("server's CPU for a row (µs)", 0, results, r -> r.microsPerRow(r.serverCpu));
    report.row("client's CPU for a row (µs)", 0, results, r -> r.microsPerRow(r.clientCpu));
    for (int i = 0; databases.size() > 1 && i < routes.size() - 1; i++) {
      double share = results.get(i).rowsPerSecond() / results.getLast().rowsPerSecond();
      report.target(
          routes.get(i).name() + " reaches " + LEAST_SHARE_OF_PEER + " of PostgreSQL's rate",
          share,
          share >= LEAST_SHARE_OF_PEER);
    }
    report.endPart();
  }

  private Result measure(Route route) throws IOException, SQLException, InterruptedException {
    Database database = route.database();
    report.progress("inserting as " + route.name(), database);
    ORDERS.create(database);
    try (var clients = new Clients(route, clientCount, ORDERS.insert())) {
      List<ProcessHandle> server = database.processes();
      List<ProcessHandle> client = List.of(ProcessHandle.current());
      clients.runFor(schedule.warmup());

      Duration serverBefore = cpuTime(server);
      Duration clientBefore = cpuTime(client);
      var stopwatch = Stopwatch.createStarted();
      ImmutableLongArray nanos = clients.runFor(schedule.timed());
      var result =
          new Result(
              nanos,
              stopwatch.elapsed(),
              cpuTime(server).minus(serverBefore),
              cpuTime(client).minus(clientBefore));

      long rows = clients.calls();
      String totals = "SELECT count(*), sum(id) FROM " + ORDERS.table();
      Report.checkAnswer(
          database,
          totals,
          Sql.rows(database, totals),
          List.of(rows + "|" + rows * (rows + 1) / 2));
      Sql.execute(database, "DROP TABLE " + ORDERS.table());
      return result;
    }
  }

  private static Duration cpuTime(List<ProcessHandle> processes) {
    return processes.stream()
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }
}
