package skein.integration.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.integration.isolation.Session.OK;

import java.sql.SQLException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// However changes of partitions and writers interleave, each row ends up where it belongs.
@ParameterizedClass
@EnumSource(Interleaving.Server.class)
class PartitionChangeTest extends Interleaving {
  private static final String CHECK_VIOLATION = "23514";
  private static final String ADD_FIVE = "CREATE TABLE five PARTITION OF p FOR VALUES IN (5)";
  private static final String ATTACH_DEFAULT = "ALTER TABLE p ATTACH PARTITION rest DEFAULT";

  @BeforeEach
  void createTables() throws SQLException {
    observer.run(
        "CREATE TABLE p (k int) PARTITION BY LIST (k)",
        "CREATE TABLE one PARTITION OF p FOR VALUES IN (1)",
        "CREATE TABLE rest (k int)");
  }

  @Test
  void aNewPartitionSeesTheDefaultOneThatItWaitedFor() throws Exception {
    alice.run("INSERT INTO rest VALUES (5)", "BEGIN", ATTACH_DEFAULT);
    Future<String> add = startBlocked(bob, ADD_FIVE);
    alice.run("COMMIT");

    assertThat(add.get()).isEqualTo(CHECK_VIOLATION);
  }

  @Test
  void aNewPartitionWaitsForTheWritersOfTheDefaultOne() throws Exception {
    alice.run(ATTACH_DEFAULT, "BEGIN", "INSERT INTO p VALUES (5)");
    Future<String> add = startBlocked(bob, ADD_FIVE);
    alice.run("COMMIT");

    assertThat(add.get()).isEqualTo(CHECK_VIOLATION);
  }

  @Test
  void aWriterThatWaitedUsesTheNewPartition() throws Exception {
    alice.run(ATTACH_DEFAULT, "BEGIN", ADD_FIVE);
    Future<String> insert = startBlocked(bob, "INSERT INTO p VALUES (5)");
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo(OK);
    assertThat(observer.attempt("TABLE five")).isEqualTo("5");
  }

  @Test
  void aWriterThatWaitedObeysTheBoundOfAnAttachedTable() throws Exception {
    alice.run("BEGIN", "ALTER TABLE p ATTACH PARTITION rest FOR VALUES IN (2)");
    Future<String> insert = startBlocked(bob, "INSERT INTO rest VALUES (5)");
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo(CHECK_VIOLATION);
  }

  @Test
  void aWriterThatWaitedDoesNotReachADetachedTable() throws Exception {
    alice.run("BEGIN", "ALTER TABLE p DETACH PARTITION one");
    Future<String> insert = startBlocked(bob, "INSERT INTO p VALUES (1)");
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo(CHECK_VIOLATION);
  }

  @Test
  void aRewriteIncludesThePartitionThatItWaitedFor() throws Exception {
    alice.run("ALTER TABLE p ADD v int", "BEGIN", ADD_FIVE, "INSERT INTO p VALUES (5, 1)");
    Future<String> rewrite = startBlocked(bob, "ALTER TABLE p ALTER v TYPE text USING v || '!'");
    alice.run("COMMIT");

    assertThat(rewrite.get()).isEqualTo(OK);
    assertThat(observer.attempt("SELECT v FROM p")).isEqualTo("1!");
  }
}
