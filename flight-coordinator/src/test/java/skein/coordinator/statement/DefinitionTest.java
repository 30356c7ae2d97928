package skein.coordinator.statement;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

/// DDL in a transaction, while other sessions write and define.
class DefinitionTest extends WarehouseTest {
  private static final String TEMPORARY_TABLES =
      "SELECT count(*) FROM skein.partitions WHERE schema_name LIKE 'pg\\_temp%'";

  private Jdbc other;

  @BeforeEach
  void createTable() throws SQLException {
    other = Jdbc.connect(warehouse.port());
    sql.update("CREATE TABLE t AS SELECT 1 AS a");
  }

  @AfterEach
  void disconnect() throws SQLException {
    other.close();
  }

  @Test
  void unrelatedChangesBothCommit() throws SQLException {
    sql.run(
        "BEGIN", "CREATE SCHEMA s", "CREATE TABLE s.mine (a int)", "INSERT INTO s.mine VALUES (2)");
    other.update("CREATE TABLE theirs AS SELECT 3 AS a");
    sql.update("CREATE VIEW s.both_tables AS SELECT * FROM s.mine UNION ALL SELECT * FROM theirs");
    other.update("DROP TABLE t");
    sql.update("COMMIT");
    assertThat(other.rows("SELECT sum(a) FROM s.both_tables")).containsExactly("5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE TABLE u (a int)               | CREATE VIEW u AS SELECT 1        | 42P07
          CREATE TABLE u AS SELECT 1 AS a      | CREATE TABLE u (b int)           | 42P07
          CREATE TABLE IF NOT EXISTS u (a int) | CREATE TABLE u (b int)           | 40001
          CREATE TABLE s.u (a int)             | DROP SCHEMA s                    | 3F000
          DROP SCHEMA s                        | CREATE TABLE s.u (a int)         | 2BP01
          CREATE TABLE u AS SELECT 1 AS a      | DROP TABLE t                     | done
          """)
  void theSecondCommitOfTwoThatClashFails(String mine, String theirs, String outcome)
      throws SQLException {
    sql.run("CREATE SCHEMA s", "BEGIN", mine);
    other.update(theirs);
    assertThat(sql.outcome("COMMIT")).isEqualTo(outcome);
    assertThat(sql.outcome("SAVEPOINT none")).isEqualTo("25P01");
  }

  @Test
  void aRewriteWaitsForWritersAndKeepsTheirRows() throws Exception {
    other.run("BEGIN", "INSERT INTO t VALUES (2)");
    sql.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    Future<Integer> rewrite = inBackground(() -> sql.update("ALTER TABLE t ALTER a TYPE text"));
    awaitWaiter(other);
    other.update("COMMIT");
    rewrite.get();
    sql.update("COMMIT");
    assertThat(other.rows("SELECT a || '!' FROM t ORDER BY a")).containsExactly("1!", "2!");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TRUNCATE t                      | done  | 1
          ALTER TABLE t ADD CHECK (a < 2) | 23514 | 1
          ALTER TABLE t ADD b int         | done  | 2
          """)
  void aWriterThatWaitedMeetsTheNewDefinition(String change, String outcome, String count)
      throws Exception {
    sql.run("BEGIN", change);
    Future<String> write = inBackground(() -> other.outcome("INSERT INTO t VALUES (2)"));
    awaitWaiter(sql);
    sql.update("COMMIT");
    assertThat(write.get()).isEqualTo(outcome);
    assertThat(sql.rows("SELECT count(*) FROM t")).containsExactly(count);
  }

  private static void awaitWaiter(Jdbc session) throws SQLException, InterruptedException {
    session.await("SELECT count(*) FROM skein.locks WHERE NOT granted", "1");
  }

  @Test
  void aTransactionPlansForItsOwnRows() throws SQLException {
    sql.run("BEGIN", "CREATE TABLE u AS SELECT * FROM generate_series(1, 5000)");
    assertThat(String.join("\n", sql.rows("EXPLAIN SELECT * FROM u"))).contains("rows=5000");
  }

  @Test
  void temporaryTablesEndWithTheConnection() throws Exception {
    other.update("CREATE TEMPORARY TABLE t AS SELECT 2 AS a");
    assertThat(other.rows("SELECT a FROM t")).containsExactly("2");
    assertThat(sql.rows("SELECT a FROM t")).containsExactly("1");
    assertThat(sql.rows(TEMPORARY_TABLES)).containsExactly("1");
    other.close();
    sql.await(TEMPORARY_TABLES, "0");
  }

  @Test
  void temporaryTablesEndWithTheCoordinator() throws SQLException {
    other.update("CREATE TEMPORARY TABLE kept (a serial)");
    stop();
    start();
    assertThat(sql.rows(TEMPORARY_TABLES)).containsExactly("0");
  }
}
