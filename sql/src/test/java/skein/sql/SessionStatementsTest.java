package skein.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.catalog.LockMode;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.settings.Isolation;
import skein.core.settings.Settings;
import skein.core.settings.TransactionModes;
import skein.sql.command.Command;
import skein.sql.command.Command.Control;

/// The commands that statements about transactions, settings, locks and upkeep come to.
class SessionStatementsTest {
  private final TestCatalog catalog = TestCatalog.withSchema();

  private Table table(String name) {
    return (Table)
        requireNonNull(catalog.environment().catalog().relation(new QualifiedName("public", name)));
  }

  private static Command.@Nullable Control control(String sql) {
    return SqlCompiler.parse(sql).control();
  }

  @Test
  void transactionStatementsNeedNoCatalog() {
    assertThat(control("BEGIN WORK")).isEqualTo(new Control.Begin(TransactionModes.Change.NONE));
    assertThat(control("START TRANSACTION READ WRITE ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
        .isEqualTo(new Control.Begin(new TransactionModes.Change(Isolation.REPEATABLE_READ, true)));
    assertThat(control("END TRANSACTION AND CHAIN")).isEqualTo(new Control.Commit(true));
    assertThat(control("ABORT AND NO CHAIN")).isEqualTo(new Control.Rollback(false));
    assertThat(control("SAVEPOINT \"A\"")).isEqualTo(new Control.Savepoint("A"));
    assertThat(control("RELEASE savepoint")).isEqualTo(new Control.Release("savepoint"));
    assertThat(control("ROLLBACK WORK TO SAVEPOINT B")).isEqualTo(new Control.RollbackTo("b"));
    assertThat(control("SET transaction_isolation = 'SERIALIZABLE'")).isNull();
    assertThat(catalog.compile("SET transaction_isolation = 'SERIALIZABLE'"))
        .isEqualTo(control("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ROLLBACK TO a                                          | TRANSACTION_END
          RELEASE a                                              | SESSION
          SHOW TRANSACTION ISOLATION LEVEL                       | SESSION
          LOCK t                                                 | SESSION
          SELECT * FROM t FOR READ ONLY                          | QUERY
          SELECT (SELECT id FROM t LIMIT 1 FOR SHARE)            | WRITE
          WITH a AS (DELETE FROM t) SELECT 1                     | WRITE
          EXPLAIN ANALYZE UPDATE t SET id = 1                    | WRITE
          """)
  void theTextTellsWhetherAStatementWrites(String sql, ParsedStatement.Kind kind) {
    assertThat(SqlCompiler.parse(sql).kind()).isEqualTo(kind);
  }

  @Test
  void settingsOfTransactionsAreSetAndReset() {
    catalog.run(
        """
        SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE;
        SET default_transaction_read_only = yes; SET lock_timeout = '2s';
        SET idle_in_transaction_session_timeout TO 50; SET application_name = 'Loader'""");
    Settings settings = catalog.environment().settings();
    assertThat(settings.modes()).isEqualTo(new TransactionModes(Isolation.SERIALIZABLE, true));
    assertThat(settings.lockTimeoutMillis()).isEqualTo(2000);
    assertThat(settings.idleTimeoutMillis()).isEqualTo(50);
    assertThat(settings.applicationName()).isEqualTo("Loader");
    catalog.run("RESET ALL");
    assertThat(catalog.environment().settings()).isEqualTo(Settings.DEFAULT);
    assertThat(((Command.Configure) catalog.compile("SET LOCAL lock_timeout = 1")).isLocal())
        .isTrue();
  }

  @Test
  void lockingAViewLocksItsTables() {
    assertThat(catalog.compile("LOCK TABLE ov, t, o IN SHARE ROW EXCLUSIVE MODE NOWAIT"))
        .isEqualTo(
            new Command.Lock(List.of(table("o"), table("t")), LockMode.SHARE_ROW_EXCLUSIVE, false));
    assertThat(catalog.compile("LOCK t"))
        .isEqualTo(new Command.Lock(List.of(table("t")), LockMode.ACCESS_EXCLUSIVE, true));
  }

  @Test
  void upkeepWorksOnPartitions() {
    catalog.run("CREATE INDEX by_day ON ranged (day); CREATE TABLE sorted (k int) ORDER BY (k)");
    List<Table> leaves = List.of(table("ranged_1"));
    assertThat(catalog.compile("VACUUM FULL ANALYZE ranged (k)"))
        .isEqualTo(new Command.Vacuum(leaves, true, true));
    assertThat(catalog.compile("VACUUM (FULL off, FREEZE) ranged"))
        .isEqualTo(new Command.Vacuum(leaves, false, false));
    assertThat(catalog.compile("CLUSTER ranged USING by_day"))
        .isEqualTo(new Command.Cluster(leaves, List.of(table("ranged").columns().getLast().id())));
    assertThat(catalog.compile("CLUSTER"))
        .isEqualTo(new Command.Cluster(List.of(table("sorted")), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          BEGIN ISOLATION LEVEL SNAPSHOT                 | 42601
          SET default_transaction_isolation = 'snapshot' | 22023
          SET enable_seqscan = maybe                     | 22023
          SET lock_timeout = -1                          | 22023
          LOCK nowhere                                   | 42P01
          LOCK t IN UPDATE MODE                          | 42601
          VACUUM (QUICK) t                               | 42601
          VACUUM t (id)                                  | 0A000
          CLUSTER t                                      | 42704
          CLUSTER t USING nothing                        | 42704
          """)
  void mistakesHavePostgresStates(String sql, String state) {
    assertThatExceptionOfType(SqlError.class)
        .isThrownBy(() -> catalog.compile(sql))
        .withMessageStartingWith("[" + state + "]");
  }
}
