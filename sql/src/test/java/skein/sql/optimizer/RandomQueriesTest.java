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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Random queries give DuckDB's rows on one segment and on three. The statistics are random too, so
/// that every choice that rests on them is taken some time.
class RandomQueriesTest {
  private static final int QUERIES_PER_SEED = 100;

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
          assertThat(normalized(cluster.run(sql))).as(sql).isEqualTo(expected);
        }
      }
      assertThat(compared).isGreaterThan(QUERIES_PER_SEED * 3 / 4);
    }
  }

  private static void load(RandomQueries queries, Statement oracle, List<SimulatedCluster> clusters)
      throws SQLException {
    for (int table = 0; table < RandomQueries.DISTRIBUTIONS.size(); table++) {
      String create = "CREATE TABLE t" + table + RandomQueries.COLUMNS;
      oracle.execute(create);
      for (SimulatedCluster cluster : clusters) {
        cluster.define(create + " DISTRIBUTED " + RandomQueries.DISTRIBUTIONS.get(table));
      }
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
