package skein.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Statements that are long or wide are planned and run.
class LargeStatementsTest {
  private final SimulatedCluster cluster = new SimulatedCluster(3);

  @BeforeEach
  void createTable() {
    cluster.define("CREATE TABLE t (k int, v int) DISTRIBUTED BY (k)");
    cluster.run("INSERT INTO t VALUES (1, 1), (2, 2), (70000, 3)");
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  @Test
  void valuesOf100000Rows() {
    String rows = list(100_000, ", ", each -> "(" + each + ", 'a')");
    assertThat(cluster.run("SELECT count(*) FROM (VALUES " + rows + ") a (k, x) JOIN t USING (k)"))
        .containsExactly("3");
  }

  @Test
  void inListOf50000Items() {
    String items = list(50_000, ", ", Integer::toString);
    assertThat(
            cluster.run("SELECT count(*) FROM t a JOIN t b USING (k) WHERE k IN (" + items + ")"))
        .containsExactly("2");
  }

  @Test
  void tableOf1000Columns() {
    cluster.define("CREATE TABLE w (" + list(1000, ", ", each -> "c" + each + " int") + ")");
    cluster.run("INSERT INTO w VALUES (" + list(1000, ", ", Integer::toString) + ")");
    assertThat(cluster.run("SELECT DISTINCT a.* FROM w a NATURAL JOIN w b"))
        .containsExactly(list(1000, " | ", Integer::toString));
  }

  @Test
  void subqueriesDoNotCopyEachOther() {
    String sum =
        list(30, " + ", each -> "(SELECT count(*) FROM t u WHERE u.v < t.v + " + each + ")");
    assertThat(cluster.run("SELECT " + sum + " FROM t WHERE k = 1")).containsExactly("84");
    String level = "SELECT (SELECT count(*) FROM t u WHERE u.v <= a.v) AS v FROM (";
    assertThat(
            cluster.run("SELECT sum(v) FROM (" + level.repeat(20) + "TABLE t" + ") a".repeat(21)))
        .containsExactly("6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JOIN", "LEFT JOIN", "FULL JOIN"})
  void joinOf30Tables(String kind) {
    String joins =
        list(29, " ", each -> "%s t t%d ON t%2$d.v = t%d.v".formatted(kind, each + 1, each));
    assertThat(cluster.run("SELECT sum(t29.k) FROM t t0 " + joins)).containsExactly("70003");
  }
}
