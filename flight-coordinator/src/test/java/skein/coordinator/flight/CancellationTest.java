package skein.coordinator.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

class CancellationTest extends WarehouseTest {
  private static final String ENDLESS_ROWS =
      "SELECT n FROM generate_series(1, 1000000000000000) AS s(n)";

  @Test
  void aTimeoutStopsAQueryAndUndoesAWrite() throws SQLException {
    sql.update("SET statement_timeout = '100ms'");
    assertThatThrownBy(() -> sql.rows(ENDLESS_SUM))
        .hasMessageContaining("[57014] canceling statement due to statement timeout");
    assertThatThrownBy(() -> sql.update("CREATE TABLE t AS " + ENDLESS_ROWS))
        .hasMessageContaining("[57014]");
    sql.update("RESET statement_timeout");
    assertThatThrownBy(() -> sql.rows("SELECT * FROM t")).hasMessageContaining("[42P01]");
  }

  @Test
  void theDriversCancelStopsAQuery() throws Exception {
    try (Jdbc other = Jdbc.connect(warehouse.port());
        Statement statement = other.connection().createStatement();
        ResultSet rows = statement.executeQuery(ENDLESS_ROWS)) {
      assertThat(rows.next()).isTrue();
      sql.awaitRunning(1);
      statement.cancel();
      sql.awaitRunning(0);
    }
  }

  @Test
  void theDriversTimeoutStopsAQueryThatHasSentNothing() throws Exception {
    try (Statement statement = sql.connection().createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.executeQuery(ENDLESS_SUM))
          .hasStackTraceContaining("timed out");
    }
    sql.awaitRunning(0);
  }

  @Test
  void anotherSessionCanCancelAWrite() throws Exception {
    sql.update("CREATE TABLE t (a numeric)");
    try (Jdbc other = Jdbc.connect(warehouse.port())) {
      Future<Integer> write = inBackground(() -> other.update("INSERT INTO t " + ENDLESS_SUM));
      sql.awaitRunning(1);
      String id = sql.rows("SELECT query_id FROM skein.queries WHERE query LIKE 'INS%'").getFirst();
      sql.update("CALL skein.cancel_query(" + id + ")");
      assertThatThrownBy(write::get).hasMessageContaining("[57014]");
      assertThatThrownBy(() -> sql.update("CALL skein.cancel_query(" + id + ")"))
          .hasMessageContaining("[42704]");
    }
  }

  @Test
  void shuttingDownStopsWhatRuns() throws Exception {
    try (Jdbc other = Jdbc.connect(warehouse.port())) {
      Future<Integer> write = inBackground(() -> other.update("CREATE TABLE t AS " + ENDLESS_SUM));
      sql.awaitRunning(1);
      stop();
      assertThatThrownBy(write::get).isInstanceOf(ExecutionException.class);
    }
    start();
    assertThatThrownBy(() -> sql.rows("SELECT * FROM t")).hasMessageContaining("[42P01]");
  }

  @Test
  void streamsAResultOfManyMessagesInOrder() throws SQLException {
    String query = "SELECT n, repeat('x', 200) FROM generate_series(1, 200000) AS s(n) ORDER BY n";
    try (Statement statement = sql.connection().createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      int inOrder = 0;
      while (rows.next() && rows.getInt(1) == inOrder + 1) {
        inOrder++;
      }
      assertThat(inOrder).isEqualTo(200_000);
    }
  }
}
