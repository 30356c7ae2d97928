package skein.coordinator.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import skein.coordinator.CoordinatorOptions;
import skein.coordinator.EmbeddedWarehouse;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;
import skein.segment.flight.ListenOptions;

class LoadTest extends WarehouseTest {
  @Test
  void copiesAFileWholeOrNotAtAll() throws IOException, SQLException {
    sql.update("CREATE TABLE t (id int, name text)");
    Path good = Files.writeString(directory.resolve("good.csv"), "1,one\n2,\"t,wo\"\n");
    Path bad = Files.writeString(directory.resolve("bad.csv"), "3,three\nfour,four\n");
    assertThat(sql.update("COPY t FROM '" + good + "' (FORMAT csv)")).isEqualTo(2);
    assertThatThrownBy(() -> sql.update("COPY t FROM '" + bad + "' (FORMAT csv)"))
        .hasMessageContainingAll("[22P02]", "bad.csv", "line 2", "id");
    assertThat(sql.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|one", "2|t,wo");
  }

  @Test
  void plansForTheRowsThatWereLoaded() throws SQLException, InterruptedException {
    sql.update("CREATE TABLE t AS SELECT n FROM generate_series(1, 1000) AS s(n)");
    assertThat(plan("SELECT * FROM t")).contains("rows=1000");
    sql.update("INSERT INTO t SELECT * FROM t LIMIT 60");
    assertThat(plan("SELECT * FROM t")).contains("rows=1000");
    sql.update("INSERT INTO t SELECT * FROM t LIMIT 60");
    // Small writes add up, and are analyzed in the background.
    Instant deadline = Instant.now().plusSeconds(30);
    while (plan("SELECT * FROM t").contains("rows=1000") && Instant.now().isBefore(deadline)) {
      Thread.sleep(50);
    }
    assertThat(plan("SELECT * FROM t")).contains("rows=1120");
    sql.update("INSERT INTO t VALUES (0)");
    sql.update("ANALYZE");
    assertThat(plan("SELECT * FROM t")).contains("rows=1121");
  }

  @Test
  void showsDeletedRowsUntilTheyAreVacuumed() throws SQLException {
    String counts = "SELECT row_count, deleted_rows FROM skein.partitions";
    sql.update("CREATE TABLE t AS SELECT n FROM generate_series(1, 1000) AS s(n)");
    sql.update("DELETE FROM t WHERE n <= 10");
    assertThat(sql.rows(counts)).containsExactly("990|10");
    sql.run("VACUUM FULL t", "CHECKPOINT");
    assertThat(sql.rows(counts)).containsExactly("990|0");
  }

  @Test
  void explainWritesOnlyWithAnalyze() throws SQLException {
    sql.update("CREATE TABLE t (a int)");
    assertThat(plan("INSERT INTO t VALUES (1)")).doesNotContain("Execution Time");
    assertThat(plan("ANALYZE INSERT INTO t VALUES (2)")).contains("Execution Time");
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("2");
  }

  @Test
  void keepsDataAndPasswordAcrossARestart() throws SQLException {
    sql.update("CREATE TABLE t AS SELECT 1 AS a");
    stop();
    var options =
        new CoordinatorOptions(
            "test", ListenOptions.loopback(0), () -> "not the first password", 256 << 20);
    warehouse = EmbeddedWarehouse.start(directory.resolve("data"), options);
    sql = Jdbc.connect(warehouse.port());
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1");
  }

  private String plan(String statement) throws SQLException {
    return String.join("\n", sql.rows("EXPLAIN " + statement));
  }
}
