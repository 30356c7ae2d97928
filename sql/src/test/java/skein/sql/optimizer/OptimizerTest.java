package skein.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.sql.slice.PlanChecker;

/// Results that depend on where rows are, on when an expression is computed, or on a plan's size.
class OptimizerTest {
  private static SimulatedCluster cluster(int segments) {
    var cluster = new SimulatedCluster(segments);
    cluster.define(
        """
        CREATE TABLE n (k int, half numeric(4,1), day date) DISTRIBUTED BY (k);
        CREATE TABLE copied (k int, r float8) DISTRIBUTED REPLICATED;
        CREATE TABLE pairs (k int, v int) DISTRIBUTED RANDOMLY""");
    cluster.run(
        "INSERT INTO n SELECT g, g / 2.0, date '2026-01-01' + g FROM generate_series(1, 60) g");
    cluster.run("INSERT INTO n VALUES (NULL, NULL, NULL)");
    cluster.run("INSERT INTO pairs VALUES (1, 10), (1, 11), (2, 20)");
    return cluster;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void volatileFunctionsRunOnceOverReplicatedAndConstantRows(int segments) {
    SimulatedCluster cluster = cluster(segments);
    assertThat(cluster.run("INSERT INTO copied VALUES (1, random())")).containsExactly("1");
    for (String source :
        List.of(
            "copied",
            "(SELECT random() AS r) c",
            "(SELECT random() AS r FROM copied) c",
            "(SELECT (SELECT random()) AS r) c")) {
      assertThat(cluster.run("SELECT count(DISTINCT r), count(*) FROM n, " + source))
          .as(source)
          .containsExactly("1 | 61");
    }
    assertThat(cluster.run("SELECT count(*) FROM (SELECT random() AS r FROM n) c WHERE r <> r + 0"))
        .containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          k < 2.5; 2
          k <= 2.0; 2
          k > 58.5; 2
          k >= -0.5; 60
          k = 2.5; 0
          k <> 2.5; 60
          NOT k = 2.5; 60
          (k = 2.5) IS NULL; 1
          k IN (1.0, 2.5, 3); 2
          k NOT IN (1.5, 2.5); 60
          k < 99999999999999999999.5; 60
          k = 4294967297; 0
          half >= 29.25; 2
          half = 0.50; 1
          day < timestamp '2026-01-03 00:00:01'; 2
          day < timestamp '2026-01-03'; 1
          day > timestamp '2026-03-01 12:00'; 1
          day = timestamp '2026-01-03 12:00'; 0
          """)
  void unwrappedCastsKeepTheirMeaning(String condition, String count) {
    assertThat(cluster(3).run("SELECT count(*) FROM n WHERE " + condition)).containsExactly(count);
  }

  @Test
  void anErrorIsRaisedOnlyForRowsThatReachIt() {
    SimulatedCluster cluster = cluster(3);
    assertThat(cluster.run("SELECT CASE WHEN k > 100 THEN 1 / 0 ELSE k END FROM n WHERE k = 7"))
        .containsExactly("7");
    assertThat(cluster.run("SELECT count(*) FROM n WHERE k <> 5 AND 1 / (k - 5) = 1"))
        .containsExactly("1");
    assertThat(cluster.run("SELECT (SELECT v FROM pairs p WHERE p.k = n.k) FROM n WHERE k = 2"))
        .containsExactly("20");
    assertThatThrownBy(() -> cluster.run("SELECT 1 / 0 FROM n")).hasMessageStartingWith("[22012]");
    assertThatThrownBy(() -> cluster.run("SELECT (SELECT v FROM pairs p WHERE p.k = n.k) FROM n"))
        .hasMessageStartingWith("[21000]");
  }

  @Test
  void aLateralSeriesRunsForEachRow() {
    assertThat(
            cluster(3).run("SELECT k, s FROM n, generate_series(2, k) s WHERE k < 4 ORDER BY 1, 2"))
        .containsExactly("2 | 2", "3 | 2", "3 | 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 11, 64, 70})
  void manyTablesAreJoinedWithoutProducts(int count) {
    String tables =
        IntStream.range(0, count).mapToObj(i -> "n n" + i).collect(Collectors.joining(", "));
    String chain =
        IntStream.range(1, count)
            .mapToObj(i -> "n%d.k = n%d.k".formatted(i - 1, i))
            .collect(Collectors.joining(" AND "));
    assertThat(cluster(3).run("SELECT count(*) FROM " + tables + " WHERE " + chain))
        .containsExactly("60");
  }

  @Test
  void explainAnalyzeSumsTheSegments() {
    List<String> lines = cluster(3).run("EXPLAIN ANALYZE SELECT k FROM n WHERE k > 50");
    assertThat(lines.get(0)).startsWith("Gather Motion 3:1").contains("actual rows=10 ", "moved=");
    assertThat(lines.get(1)).contains("Scan n", "actual rows=10 ", "row groups read=3");
  }

  @Test
  void theCheckerRefusesAGatherToSeveralProcesses() {
    var rows = new PlanNode.Values(List.of(), List.of());
    var gather = new Slice.Motion.Gather();
    var everywhere = new Slice.Placement.AllSegments();
    var plan =
        new QueryPlan(
            List.of(
                new Slice(
                    0, receive(1), new Slice.Placement.Coordinator(), new Slice.Motion.Result()),
                new Slice(1, receive(2), everywhere, gather),
                new Slice(2, rows, everywhere, gather)));
    assertThatThrownBy(() -> PlanChecker.check(plan)).hasMessageContaining("gather to several");
  }

  private static PlanNode receive(int sliceId) {
    return new PlanNode.Receive(sliceId, List.of(), List.of());
  }
}
