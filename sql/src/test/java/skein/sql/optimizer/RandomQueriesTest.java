package skein.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.sql.PlanCache;
import skein.sql.SqlCompiler;
import skein.sql.command.Command;

/// Random queries give DuckDB's rows on one segment and on three. Statistics and hints are random
/// too, so that every choice that rests on them is taken some time.
class RandomQueriesTest {
  private static final int QUERIES_PER_SEED = 100;
  private static final int VARIANTS = 4;

  /// A digit that starts a number, but not a position in ORDER BY or a count of rows.
  private static final Pattern LITERAL =
      Pattern.compile("(?<![\\w.]|BY |FIRST, |LIMIT |OFFSET )\\d");

  @ParameterizedTest
  @ValueSource(longs = {5, 6})
  void giveTheSameRowsFromCachedPlans(long seed) {
    var queries = new RandomQueries(seed);
    var random = new Random(seed);
    var cluster = new SimulatedCluster(3);
    tables().forEach(cluster::define);
    queries.inserts().forEach(cluster::run);
    cluster.useStatistics(table -> RandomQueries.statistics(table, random));
    cluster.define("SET enable_seqscan = " + (seed % 2 == 0));
    var cache = new PlanCache();
    for (int count = 0; count < QUERIES_PER_SEED; count++) {
      String first = queries.query();
      for (int variant = 0; variant < VARIANTS; variant++) {
        String sql = LITERAL.matcher(first).replaceAll(_ -> String.valueOf(random.nextInt(5)));
        Command cached = SqlCompiler.compile(cache.parse(sql), List.of(), cluster.environment());
        assertThat(cluster.run(cached))
            .as(sql)
            .containsExactlyInAnyOrderElementsOf(cluster.run(sql));
      }
    }
    assertThat(cache.misses()).isLessThan(QUERIES_PER_SEED * VARIANTS * 3 / 4);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void giveTheSameRowsAsDuckDb(long seed) throws SQLException {
    var queries = new RandomQueries(seed);
    var random = new Random(seed);
    List<SimulatedCluster> clusters = List.of(new SimulatedCluster(1), new SimulatedCluster(3));
    var options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("threads", "1");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", options);
        Statement oracle = connection.createStatement()) {
      load(queries, oracle, clusters);
      int compared = 0;
      for (int count = 0; count < QUERIES_PER_SEED; count++) {
        String sql = queries.query();
        List<String> expected = answer(connection, sql);
        if (expected == null) {
          continue;
        }
        compared++;
        for (SimulatedCluster cluster : clusters) {
          cluster.useStatistics(table -> RandomQueries.statistics(table, random));
          cluster.define("SET enable_seqscan = " + random.nextBoolean());
          String hinted = (random.nextBoolean() ? queries.hints(random) : "") + sql;
          assertThat(normalized(cluster.run(hinted))).as(hinted).isEqualTo(expected);
        }
      }
      assertThat(compared).isGreaterThan(QUERIES_PER_SEED * 3 / 4);
    }
  }

  private static List<String> tables() {
    return IntStream.range(0, RandomQueries.DISTRIBUTIONS.size())
        .mapToObj(
            table ->
"""
CREATE TABLE t%1$d%2$s DISTRIBUTED %3$s;
CREATE INDEX ON t%1$d (z, x);
CREATE INDEX ON t%1$d USING hash (y);
CREATE INDEX ON t%1$d (n)"""
                    .formatted(
                        table, RandomQueries.COLUMNS, RandomQueries.DISTRIBUTIONS.get(table)))
        .toList();
  }

  private static void load(RandomQueries queries, Statement oracle, List<SimulatedCluster> clusters)
      throws SQLException {
    for (String create : tables()) {
      oracle.execute(create.substring(0, create.indexOf(" DISTRIBUTED")));
      clusters.forEach(cluster -> cluster.define(create));
    }
    for (String insert : queries.inserts()) {
      oracle.execute(insert);
      clusters.forEach(cluster -> cluster.run(insert));
    }
  }

  /// Null for the few correlated joins that DuckDB cannot run.
  private static List<String> answer(Connection oracle, String sql) {
    var rows = new ArrayList<String>();
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(
            Objects.toString(result.getString(1), "NULL")
                + " | "
                + Objects.toString(result.getString(2), "NULL"));
      }
    } catch (SQLException _) {
      return null;
    }
    return normalized(rows);
  }

  private static List<String> normalized(List<String> rows) {
    return rows.stream().map(row -> row.replaceAll("\\.0+\\b", "")).sorted().toList();
  }
}
