package skein.integration.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.integration.isolation.Session.OK;

import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Who waits for whom at READ COMMITTED, and how each wait ends.
@ParameterizedClass
@EnumSource(Interleaving.Server.class)
class WaitingTest extends Interleaving {
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  @Test
  void aDeadlockAcrossSegmentsEndsOneTransaction() throws Exception {
    beginBoth(Level.READ_COMMITTED);
    alice.run(set(x, 1));
    bob.run(set(y, 2));
    Future<String> first = startBlocked(alice, set(y, 1));
    Future<String> second = bob.start(set(x, 2));

    assertThat(List.of(first.get(), second.get())).containsExactlyInAnyOrder(OK, "40P01");
    alice.run("COMMIT");
    bob.run("COMMIT");
    assertThat(values()).isEqualTo(first.get().equals(OK) ? "1,1" : "2,2");
  }

  @Test
  void aDeadlockMayRunThroughARowAndATable() throws Exception {
    observer.run("CREATE TABLE u (value int)");
    beginBoth(Level.READ_COMMITTED);
    alice.run(set(y, 1));
    bob.run("LOCK TABLE u");
    Future<String> first = startBlocked(alice, "INSERT INTO u VALUES (1)");
    Future<String> second = bob.start(set(y, 2));

    assertThat(List.of(first.get(), second.get())).containsExactlyInAnyOrder(OK, "40P01");
  }

  @ParameterizedTest
  @CsvSource({"COMMIT, 23505, '10,20,1'", "ROLLBACK, ok, '10,20,2'"})
  void anInsertWaitsForThePendingRowOfItsKey(String end, String outcome, String values)
      throws Exception {
    alice.run("BEGIN", insert(z, 1));
    Future<String> second = startBlocked(bob, insert(z, 2));
    alice.run(end);

    assertThat(second.get()).isEqualTo(outcome);
    assertThat(values()).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource({"COMMIT, ok, '2,20'", "ROLLBACK, 23505, '10,20'"})
  void anInsertWaitsForThePendingDeleteOfItsKey(String end, String outcome, String values)
      throws Exception {
    alice.run("BEGIN", "DELETE FROM t WHERE id = " + x);
    Future<String> insert = startBlocked(bob, insert(x, 2));
    alice.run(end);

    assertThat(insert.get()).isEqualTo(outcome);
    assertThat(values()).isEqualTo(values);
  }

  @Test
  void anUpsertUpdatesTheRowThatItWaitedFor() throws Exception {
    alice.run("BEGIN", insert(z, 1));
    Future<String> upsert =
        startBlocked(
            bob, insert(z, 2) + " ON CONFLICT (id) DO UPDATE SET value = t.value + excluded.value");
    alice.run("COMMIT");

    assertThat(upsert.get()).isEqualTo(OK);
    assertThat(values()).isEqualTo("10,20,3");
  }

  @Test
  void aWriterThatWaitedTestsItsConditionAgain() throws Exception {
    alice.run("BEGIN", set(x, 11));
    Future<String> delete = startBlocked(bob, "DELETE FROM t WHERE value = 10 RETURNING id");
    alice.run("COMMIT");

    assertThat(delete.get()).isEmpty();
    assertThat(values()).isEqualTo("11,20");
  }

  @Test
  void aWriterFollowsARowThatMovedToAnotherSegment() throws Exception {
    alice.run("BEGIN", "UPDATE t SET id = " + z + " WHERE id = " + x);
    Future<String> update = startBlocked(bob, "UPDATE t SET value = 11 WHERE value = 10");
    alice.run("COMMIT");

    assertThat(update.get()).isEqualTo(OK);
    assertThat(values()).isEqualTo("20,11");
  }

  @Test
  void forUpdateWaitsAndReturnsTheLatestRow() throws Exception {
    alice.run("BEGIN", get(x) + " FOR UPDATE");
    assertThat(bob.attempt(get(x))).isEqualTo("10");
    assertThat(bob.attempt(get(x) + " FOR UPDATE NOWAIT")).isEqualTo(LOCK_NOT_AVAILABLE);
    assertThat(bob.attempt("SELECT value FROM t ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED"))
        .isEqualTo("20");
    Future<String> read = startBlocked(bob, get(x) + " FOR UPDATE");
    alice.run(set(x, 11), "COMMIT");

    assertThat(read.get()).isEqualTo("11");
  }

  @Test
  void rollingBackToASavepointFreesTheRowsLockedSince() throws Exception {
    alice.run("BEGIN", set(x, 11), "SAVEPOINT s", set(y, 21));
    Future<String> update = startBlocked(bob, set(y, "value + 2"));
    alice.run("ROLLBACK TO s");

    assertThat(update.get()).isEqualTo(OK);
    alice.run("COMMIT");
    assertThat(values()).isEqualTo("11,22");
  }

  @ParameterizedTest
  @CsvSource({"lock_timeout, 55P03", "statement_timeout, 57014"})
  void aTimeoutEndsAWaitAndUndoesTheStatement(String setting, String state) throws Exception {
    alice.run("BEGIN", set(y, 21));
    bob.run("BEGIN", "SET LOCAL " + setting + " = '300ms'");

    assertThat(bob.attempt("UPDATE t SET value = 0")).isEqualTo(state);
    bob.run("ROLLBACK");
    alice.run(set(x, "value + 1"), "COMMIT");
    assertThat(values()).isEqualTo("11,21");
  }

  @Test
  void aTableLockKeepsWritersOutButNotReaders() throws Exception {
    alice.run("BEGIN", "LOCK TABLE t IN EXCLUSIVE MODE");
    assertThat(bob.attempt(get(x))).isEqualTo("10");
    bob.run("BEGIN");
    assertThat(bob.finish("LOCK TABLE t IN SHARE MODE NOWAIT")).isEqualTo(LOCK_NOT_AVAILABLE);
    Future<String> insert = startBlocked(bob, insert(z, 30));
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo(OK);
  }

  @ParameterizedTest
  @CsvSource({
    "ALTER TABLE t ADD CHECK (value > 0), 23514",
    "ALTER TABLE t ALTER value TYPE smallint, 22003"
  })
  void aSchemaChangeSeesTheRowsOfTheWriterThatItWaitedFor(String change, String state)
      throws Exception {
    alice.run("BEGIN", insert(z, -100_000));
    Future<String> altered = startBlocked(bob, change);
    alice.run("COMMIT");

    assertThat(altered.get()).isEqualTo(state);
  }

  @Test
  void aWriterObeysTheSchemaChangeThatItWaitedFor() throws Exception {
    alice.run("BEGIN", "ALTER TABLE t ADD CHECK (value > 0)");
    Future<String> insert = startBlocked(bob, insert(z, -1));
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo("23514");
  }

  @ParameterizedTest
  @CsvSource({"READ COMMITTED", "REPEATABLE READ"})
  void anInsertThatWaitedForTheTableGoesOnFromTheSequenceThatItsHolderSet(String level)
      throws Exception {
    observer.run("CREATE TABLE u (id serial PRIMARY KEY, value int)");
    bob.run("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level);
    alice.run("BEGIN", "LOCK TABLE u", "INSERT INTO u VALUES (1, 0), (2, 0)");

    Future<String> insert = startBlocked(bob, "INSERT INTO u (value) VALUES (1)");
    assertThat(alice.attempt("SELECT setval('u_id_seq', 2)")).isEqualTo("2");
    alice.run("COMMIT");

    assertThat(insert.get()).isEqualTo(OK);
    assertThat(observer.attempt("SELECT id FROM u ORDER BY id")).isEqualTo("1,2,3");
  }

  @Test
  void aWriteThatWaitedForARewriteIsNotLost() throws Exception {
    alice.run("BEGIN", "ALTER TABLE t ALTER value TYPE bigint USING value * 2");
    Future<String> update = startBlocked(bob, set(x, "value + 1"));
    alice.run("COMMIT");

    assertThat(update.get()).isEqualTo(OK);
    assertThat(values()).isEqualTo("21,40");
  }
}
