package skein.sql.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Compares plans with those in `plans/`, since a needless motion or scan still gives the right
/// rows. A case is `plan N` for N segments, a statement, `----` and the plan. After a change that
/// is meant, run with `-Dplans.rewrite=true` and read the difference.
class GoldenPlansTest {
  private static final String HEADER = "plan ";
  private static final String DIVIDER = "\n----\n";

  /// Each table's rows and then, for each column, its distinct values. Those count up from 0, or
  /// from 2026-01-01.
  private static final Map<String, List<Integer>> SIZES =
      Map.of(
          "regions",
          List.of(20, 20, 20),
          "customers",
          List.of(100_000, 100_000, 100_000, 20, 5),
          "products",
          List.of(10_000, 10_000, 10_000, 200),
          "orders",
          List.of(1_000_000, 1_000_000, 100_000, 1_000, 50_000, 100_000),
          "items",
          List.of(4_000_000, 1_000_000, 10_000, 50, 50_000),
          "accounts",
          List.of(1_000_000, 1_000_000, 100, 1_000, 500_000, 900_000, 50_000),
          "tickets",
          List.of(1_000_000, 1_000_000, 50, 50),
          "sorted",
          List.of(1_000_000, 1_000_000, 50),
          "clicks",
          List.of(500_000, 100_000, 10_000));

  private static final List<Integer> PARTITION_SIZES = List.of(100_000, 30, 1_000, 3);
  private static final Map<Integer, byte[]> SKETCHES = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scans",
        "joins",
        "subqueries",
        "aggregates",
        "motions",
        "writes",
        "indexes",
        "loops",
        "hints"
      })
  void plansAreAsRecorded(String topic) throws IOException {
    String recorded = resource(topic + ".txt");
    var actual = new StringJoiner("\n\n", "", "\n");
    for (String entry : Splitter.on("\n\n").split(recorded.strip())) {
      actual.add(entry.contains(HEADER) ? withPlan(entry) : entry);
    }
    if (Boolean.getBoolean("plans.rewrite")) {
      Path file = Path.of("src/test/resources/skein/sql/optimizer/plans", topic + ".txt");
      Files.writeString(file, actual.toString());
    }
    assertThat(actual.toString()).isEqualTo(recorded);
  }

  private static String withPlan(String entry) throws IOException {
    String question = Splitter.on(DIVIDER).splitToList(entry).getFirst();
    int header = question.lastIndexOf("\n" + HEADER) + 1;
    int statement = question.indexOf('\n', header);
    var cluster =
        new SimulatedCluster(Integer.parseInt(question, header + HEADER.length(), statement, 10));
    cluster.define(resource("schema.sql"));
    cluster.useStatistics(GoldenPlansTest::statistics);
    List<String> lines = cluster.run("EXPLAIN" + question.substring(statement));
    return question + DIVIDER + String.join("\n", lines);
  }

  private static TableStatistics statistics(Table table) {
    List<Integer> sizes = SIZES.getOrDefault(table.name().name(), PARTITION_SIZES);
    var columns = new HashMap<Integer, ColumnStatistics>();
    for (int index = 1; index < sizes.size() && index <= table.columns().size(); index++) {
      Column column = table.columns().get(index - 1);
      int distinct = sizes.get(index);
      boolean isText = column.type().kind().isText();
      long min = column.type().equals(SqlType.DATE) ? LocalDate.of(2026, 1, 1).toEpochDay() : 0;
      columns.put(
          column.id(),
          new ColumnStatistics(
              0,
              isText ? null : Datum.of(min),
              isText ? null : Datum.of(min + distinct - 1),
              SKETCHES.computeIfAbsent(distinct, RandomQueries::sketch)));
    }
    return new TableStatistics(sizes.getFirst(), columns);
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(GoldenPlansTest.class, "plans/" + name), UTF_8);
  }
}
