package skein.coordinator.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

/// What needs two sessions at once, time, or a client that misbehaves. The rest is in SQL logic
/// cases.
class TransactionTest extends WarehouseTest {
  private static final String MANY_ROWS =
      "SELECT id, repeat('x', 1000) FROM t, generate_series(1, 100000000)";
  private static final String WAITING = "SELECT count(*) FROM skein.locks WHERE NOT granted";

  private Jdbc other;

  @BeforeEach
  void createTable() throws SQLException {
    other = Jdbc.connect(warehouse.port());
    sql.update("CREATE TABLE t (id int, n int)");
    sql.update("INSERT INTO t VALUES (1, 0), (2, 0)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    other.close();
  }

  @Test
  void aWriterThatWaitedReturnsOnlyTheRowsOfItsLastAttempt() throws Exception {
    sql.run("BEGIN", "UPDATE t SET n = 10 WHERE id = 2");
    Future<List<String>> waiter =
        inBackground(() -> other.rows("UPDATE t SET n = n + 1 RETURNING *"));
    sql.await(WAITING, "1");
    assertThat(
            sql.rows(
                """
                SELECT q.query, x.state FROM skein.locks l
                JOIN skein.queries q USING (transaction_id)
                JOIN skein.transactions x ON x.transaction_id = l.blocked_by
                WHERE l.table_name = 't' AND l.mode = 'ROW'"""))
        .containsExactly("UPDATE t SET n = n + 1 RETURNING *|active");
    sql.update("COMMIT");
    assertThat(waiter.get()).containsExactlyInAnyOrder("1|1", "2|11");
  }

  @Test
  void noIncrementOfAHotRowIsLost() throws Exception {
    var clients = new ArrayList<Future<Boolean>>();
    for (int client = 0; client < 6; client++) {
      String begin = client % 2 == 0 ? "BEGIN" : "SET TIME ZONE 'UTC'";
      clients.add(
          inBackground(
              () -> {
                try (Jdbc own = Jdbc.connect(warehouse.port())) {
                  for (int round = 0; round < 15; round++) {
                    own.run(begin, "UPDATE t SET n = n + 1 WHERE id = 1", "COMMIT");
                  }
                }
                return true;
              }));
    }
    for (Future<Boolean> client : clients) {
      client.get();
    }
    assertThat(sql.rows("SELECT n FROM t WHERE id = 1")).containsExactly("90");
  }

  @Test
  void aSlowUpdateGetsPastAHotRow() throws Exception {
    var done = new AtomicBoolean();
    Future<Integer> increments =
        inBackground(
            () -> {
              int count = 0;
              while (!done.get()) {
                count += other.update("UPDATE t SET n = n + 1 WHERE id = 1");
              }
              return count;
            });
    try {
      sql.update("SET statement_timeout = '60s'");
      sql.update(
          "UPDATE t SET n = n + 1000000 WHERE n < (SELECT sum(i % 7) FROM generate_series(1, 5000000) AS s(i))");
    } finally {
      done.set(true);
    }
    assertThat(increments.get() + 1_000_000)
        .hasToString(sql.rows("SELECT n FROM t WHERE id = 1").getFirst());
  }

  @Test
  void aFailureFreesTheLocksBeforeTheRollback() throws SQLException {
    sql.run("BEGIN", "DELETE FROM t WHERE id = 1", "SAVEPOINT s", "DELETE FROM t WHERE id = 2");
    assertThat(sql.outcome("SELEC")).isEqualTo("42601");
    assertThat(other.rows("SELECT id FROM t FOR UPDATE SKIP LOCKED")).containsExactly("2");
    sql.update("ROLLBACK TO s");
    sql.update("RELEASE s");
    assertThat(sql.outcome("INSERT INTO t VALUES (1 / 0)")).isEqualTo("22012");
    assertThat(other.update("DELETE FROM t")).isEqualTo(2);
  }

  @Test
  void anIdleTransactionIsRolledBackAndCannotCommit() throws SQLException {
    sql.run("SET idle_in_transaction_session_timeout = '500ms'", "BEGIN", "UPDATE t SET n = 1");
    assertThat(other.update("UPDATE t SET n = n + 2")).isEqualTo(2);
    assertThat(sql.outcome("UPDATE t SET n = 3")).isEqualTo("25P03");
    assertThat(sql.outcome("COMMIT")).isEqualTo("25P03");
    assertThat(sql.rows("SELECT sum(n) FROM t")).containsExactly("4");
  }

  @Test
  void waitingForALockIsNotIdling() throws SQLException {
    other.run("BEGIN", "LOCK t");
    sql.run(
        "SET lock_timeout = '1s'",
        "BEGIN",
        "SAVEPOINT s",
        "SET idle_in_transaction_session_timeout = '500ms'");
    assertThat(sql.outcome("DELETE FROM t")).isEqualTo("55P03");
    assertThat(sql.outcome("ROLLBACK TO s")).isEqualTo("done");
  }

  @Test
  void closingTheConnectionRollsBack() throws SQLException {
    other.run("BEGIN", "DELETE FROM t");
    other.close();
    assertThat(sql.update("UPDATE t SET n = 1")).isEqualTo(2);
  }

  @Test
  void anotherSessionCanRollATransactionBack() throws SQLException {
    other.run("BEGIN", "DELETE FROM t");
    String id =
        sql.rows("SELECT session_id FROM skein.transactions WHERE state = 'idle'").getFirst();
    sql.update("CALL skein.cancel_transaction(" + id + ")");
    assertThat(sql.update("UPDATE t SET n = 1")).isEqualTo(2);
    assertThat(other.outcome("COMMIT")).isEqualTo("57014");
    assertThat(sql.outcome("CALL skein.cancel_transaction(" + id + ")")).isEqualTo("42704");
  }

  @Test
  void aRestartRollsBack() throws SQLException {
    other.run("BEGIN", "DELETE FROM t", "CREATE TABLE u (a int)");
    stop();
    start();
    assertThat(sql.update("DELETE FROM t")).isEqualTo(2);
    assertThat(sql.outcome("DROP TABLE u")).isEqualTo("42P01");
  }

  @Test
  void statementsRunWhileAResultIsOpenAndClosingItFailsNothing() throws Exception {
    sql.update("BEGIN");
    try (Statement statement = sql.connection().createStatement();
        ResultSet rows = statement.executeQuery(MANY_ROWS)) {
      assertThat(rows.next()).isTrue();
      assertThat(sql.update("UPDATE t SET n = 5")).isEqualTo(2);
    }
    sql.awaitRunning(0);
    sql.update("COMMIT");
    assertThat(other.rows("SELECT sum(n) FROM t")).containsExactly("10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMMIT", "ROLLBACK", "ROLLBACK TO s"})
  void aResultEndsWithItsTransaction(String end) throws SQLException {
    sql.run("BEGIN", "SAVEPOINT s");
    try (Statement statement = sql.connection().createStatement()) {
      ResultSet rows = statement.executeQuery(MANY_ROWS);
      sql.update(end);
      assertThatThrownBy(() -> Jdbc.rows(rows)).hasMessageContaining("[24000]");
    }
    assertThat(sql.update("DELETE FROM t")).isEqualTo(2);
  }

  @Test
  void aWriteWhoseRowsDoNotFitInMemoryChangesNothing() throws SQLException {
    assertThat(
            sql.outcome(
                "INSERT INTO t SELECT i, 0 FROM generate_series(1, 100000) AS s(i) RETURNING repeat('x', 3000) || id"))
        .isEqualTo("53200");
    assertThat(sql.rows("DELETE FROM t RETURNING id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void eachRowOfABatchSeesTheEarlierOnesAndAllOrNoneCount() throws SQLException {
    try (PreparedStatement update = sql.prepare("UPDATE t SET n = n + 12 / ? WHERE id = 1")) {
      assertThat(batch(update, 1, 2, 3)).containsExactly(3);
      assertThatThrownBy(() -> batch(update, 1, 0)).hasStackTraceContaining("[22012]");
    }
    assertThat(sql.rows("SELECT n FROM t WHERE id = 1")).containsExactly("22");
  }

  @Test
  void aBatchOfUpsertsMayRepeatAKey() throws SQLException {
    sql.update("CREATE TABLE counts (id int PRIMARY KEY, n int)");
    try (PreparedStatement upsert =
        sql.prepare(
            "INSERT INTO counts VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET n = counts.n + 1")) {
      assertThat(batch(upsert, 1, 2, 1)).containsExactly(3);
    }
    assertThat(sql.rows("SELECT * FROM counts ORDER BY id")).containsExactly("1|2", "2|1");
  }

  private static int[] batch(PreparedStatement statement, int... values) throws SQLException {
    for (int value : values) {
      statement.setInt(1, value);
      statement.addBatch();
    }
    return statement.executeBatch();
  }

  @Test
  void nowIsTheStartOfTheTransaction() throws SQLException {
    sql.update("BEGIN");
    List<String> start = sql.rows("SELECT now()::text");
    assertThat(sql.rows("SELECT now()::text")).isEqualTo(start);
    sql.update("COMMIT");
    assertThat(sql.rows("SELECT now()::text")).isNotEqualTo(start);
  }
}
