package skein.integration.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import skein.app.tpch.TpchSql;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.ParsedStatement;
import skein.sql.PlanCache;
import skein.sql.SqlCompiler;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Environment;
import skein.sql.command.Parameter;

/// Prints the time from SQL text to a plan, with and without the plan cache, for statements whose
/// constants are new each time. The argument is `cached` or `afresh`: each needs a JVM of its own,
/// since a server runs most statements before the JIT has seen much of the planner.
public final class PlanningTime {
  private static final List<Integer> REPORTED_ROUNDS = List.of(1, 2, 5, 10, 100, 1_000);
  private static final int SMALL_RUNS = 200_000;
  private static final TableStatistics STATISTICS = new TableStatistics(1_000_000, Map.of());

  private final Function<String, ParsedStatement> parser;
  private final AtomicLong ids = new AtomicLong();
  private Catalog catalog = new Catalog(0, List.of("public"), List.of(), List.of());

  private PlanningTime(Function<String, ParsedStatement> parser) {
    this.parser = parser;
  }

  public static void main(String[] arguments) {
    var timer =
        new PlanningTime(
            arguments[0].equals("cached") ? new PlanCache()::parse : SqlCompiler::parse);
    TpchSql.createTables().forEach(timer::define);
    timer.define("CREATE TABLE kv (k bigint PRIMARY KEY, n numeric(12,2) CHECK (n > 0), v text)");
    timer.timeTpch();
    timer.timeLiterals("SELECT v FROM kv WHERE k = %d");
    timer.timeLiterals("INSERT INTO kv VALUES (%1$d, %1$d.25, 'v%1$d')");
    timer.timeLiterals("UPDATE kv SET n = n + 1 WHERE k = %d");
    timer.timeParameter("SELECT v FROM kv WHERE k = $1");
    timer.timeParameter("INSERT INTO kv VALUES ($1, $1, 'v')");
  }

  private void timeTpch() {
    var parameters = new TpchParameters(BigDecimal.ONE, 1);
    for (int round = 1; round <= REPORTED_ROUNDS.getLast(); round++) {
      List<String> queries =
          IntStream.rangeClosed(1, TpchSql.QUERY_COUNT)
              .mapToObj(query -> TpchSql.query(query, parameters.draw(query)))
              .toList();
      long start = System.nanoTime();
      queries.forEach(this::prepareAndCompile);
      if (REPORTED_ROUNDS.contains(round)) {
        report("TPC-H, round " + round, start, queries.size());
      }
    }
  }

  private void timeLiterals(String format) {
    List<String> statements =
        IntStream.rangeClosed(1, SMALL_RUNS).mapToObj(format::formatted).toList();
    time(format, run -> prepareAndCompile(statements.get(run)));
  }

  private void timeParameter(String sql) {
    ParsedStatement statement = parser.apply(sql);
    time(
        sql,
        run ->
            SqlCompiler.compile(
                statement,
                List.of(new Parameter(Datum.of(run + 1L), SqlType.BIGINT)),
                environment()));
  }

  /// The first half of the runs warms up.
  private static void time(String name, IntConsumer run) {
    IntStream.range(0, SMALL_RUNS / 2).forEach(run);
    long start = System.nanoTime();
    IntStream.range(SMALL_RUNS / 2, SMALL_RUNS).forEach(run);
    report(name, start, SMALL_RUNS / 2);
  }

  private static void report(String name, long startNanos, int statements) {
    System.out.printf("%10.1f us  %s%n", (System.nanoTime() - startNanos) / 1e3 / statements, name);
  }

  private Command prepareAndCompile(String sql) {
    ParsedStatement statement = parser.apply(sql);
    SqlCompiler.describe(statement, environment());
    return SqlCompiler.compile(statement, List.of(), environment());
  }

  private void define(String sql) {
    for (DdlStep step : ((Command.Define) prepareAndCompile(sql)).steps()) {
      if (step instanceof DdlStep.Change(var change)) {
        catalog = change.applyTo(catalog, catalog.version() + 1);
      }
    }
  }

  private Environment environment() {
    return new Environment(
        catalog, Settings.DEFAULT, List.of(), _ -> STATISTICS, 3, 12, ids::incrementAndGet, 0);
  }
}
