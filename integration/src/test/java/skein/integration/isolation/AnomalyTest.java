package skein.integration.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.integration.isolation.Session.OK;
import static skein.integration.isolation.Session.SERIALIZATION_FAILURE;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.clients.connection.Server;

/// What each isolation level prevents, and what it lets happen.
@ParameterizedClass
@EnumSource(Interleaving.Server.class)
class AnomalyTest extends Interleaving {
  @ParameterizedTest
  @EnumSource
  void noLevelAllowsADirtyWrite(Level level) throws Exception {
    beginBoth(level);
    alice.run(set(x, 11));
    Future<String> overwrite = startBlocked(bob, set(x, 12));
    alice.run(set(y, 21), "COMMIT");

    if (level.keepsItsSnapshot()) {
      assertThat(overwrite.get()).isEqualTo(SERIALIZATION_FAILURE);
      assertThat(values()).isEqualTo("11,21");
    } else {
      assertThat(overwrite.get()).isEqualTo(OK);
      assertThat(values()).isEqualTo("11,21");
      bob.run(set(y, 22), "COMMIT");
      assertThat(values()).isEqualTo("12,22");
    }
  }

  @ParameterizedTest
  @EnumSource
  void noLevelAllowsADirtyRead(Level level) throws Exception {
    beginBoth(level);
    alice.run(set(x, 11), "DELETE FROM t WHERE id = " + y, insert(z, 30));

    assertThat(bob.attempt("SELECT value FROM t ORDER BY id")).isEqualTo("10,20");
    alice.run("ROLLBACK");
    assertThat(bob.attempt("SELECT value FROM t ORDER BY id")).isEqualTo("10,20");
  }

  @ParameterizedTest
  @EnumSource
  void aRowReadTwiceChangesBelowRepeatableRead(Level level) throws Exception {
    beginBoth(level);
    alice.run(set(x, 99));
    assertThat(bob.attempt(get(x))).isEqualTo("10");
    alice.run(set(x, 11), "COMMIT");

    assertThat(bob.attempt(get(x))).isEqualTo(level.keepsItsSnapshot() ? "10" : "11");
  }

  @ParameterizedTest
  @EnumSource
  void anUpdateIsLostBelowRepeatableRead(Level level) throws Exception {
    beginBoth(level);
    int seenByAlice = Integer.parseInt(alice.attempt(get(x)));
    int seenByBob = Integer.parseInt(bob.attempt(get(x)));
    alice.run(set(x, seenByAlice + 1), "COMMIT");

    assertThat(bob.finish(set(y, 0), set(x, seenByBob + 5)))
        .isEqualTo(level.keepsItsSnapshot() ? SERIALIZATION_FAILURE : OK);
    assertThat(values()).isEqualTo(level.keepsItsSnapshot() ? "11,20" : "15,0");
  }

  @ParameterizedTest
  @EnumSource
  void noLevelLosesAnUpdateThatOneStatementComputes(Level level) throws Exception {
    beginBoth(level);
    alice.run(set(y, "value + 1"));
    Future<String> increment = startBlocked(bob, "UPDATE t SET value = value + 5");
    alice.run("COMMIT");

    assertThat(increment.get()).isEqualTo(level.keepsItsSnapshot() ? SERIALIZATION_FAILURE : OK);
    bob.run("COMMIT");
    assertThat(values()).isEqualTo(level.keepsItsSnapshot() ? "10,21" : "15,26");
  }

  @ParameterizedTest
  @EnumSource
  void readsAreSkewedBelowRepeatableRead(Level level) throws Exception {
    beginBoth(level);
    assertThat(alice.attempt(get(x))).isEqualTo("10");
    bob.run(set(x, 15), set(y, 15), "COMMIT");

    assertThat(alice.attempt(get(y))).isEqualTo(level.keepsItsSnapshot() ? "20" : "15");
    assertThat(alice.finish()).isEqualTo(OK);
  }

  @ParameterizedTest
  @EnumSource
  void phantomsAppearBelowRepeatableRead(Level level) throws Exception {
    String large = "SELECT count(*) FROM t WHERE value >= 20";
    beginBoth(level);
    assertThat(alice.attempt(large)).isEqualTo("1");
    bob.run(insert(z, 30), "COMMIT");

    assertThat(alice.attempt(large)).isEqualTo(level.keepsItsSnapshot() ? "1" : "2");
  }

  /// Each sees that the sum allows a withdrawal of 25, and takes it from another row.
  @ParameterizedTest
  @EnumSource
  void writesAreSkewedBelowSerializable(Level level) throws Exception {
    beginBoth(level);
    assertThat(alice.attempt("SELECT sum(value) FROM t")).isEqualTo("30");
    assertThat(bob.attempt("SELECT sum(value) FROM t")).isEqualTo("30");
    alice.run(set(x, "value - 25"));
    bob.run(set(y, "value - 25"));

    assertSecondCommitFailsIfSerializable(level, "-15,20", "-15,-5");
  }

  /// Each finds the other's key missing, and inserts its own. Neither reads a row.
  @ParameterizedTest
  @EnumSource
  void insertsAreSkewedBelowSerializable(Level level) throws Exception {
    observer.run("DELETE FROM t");
    beginBoth(level);
    assertThat(alice.attempt(get(y))).isEmpty();
    assertThat(bob.attempt(get(x))).isEmpty();
    alice.run(insert(x, 1));
    bob.run(insert(y, 2));

    assertSecondCommitFailsIfSerializable(level, "1", "1,2");
  }

  /// The reads are part of the writing statements, and each reads a table that it does not write.
  @ParameterizedTest
  @EnumSource
  void writesToTwoTablesAreSkewedBelowSerializable(Level level) throws Exception {
    observer.run("CREATE TABLE u (value int)");
    beginBoth(level);
    alice.run("INSERT INTO u SELECT sum(value) FROM t");
    bob.run("INSERT INTO t SELECT " + z + ", count(*) FROM u");

    assertSecondCommitFailsIfSerializable(level, "10,20", "10,20,0");
  }

  /// PostgreSQL misses this skew, since it does not track definitions.
  @Test
  void attachingRowsCountsAsWritingThem() throws Exception {

    observer.run(
        "CREATE TABLE parent (k int) PARTITION BY LIST (k)",
        "CREATE TABLE staged AS SELECT 1 AS k");
    beginBoth(Level.SERIALIZABLE);
    assertThat(alice.attempt("SELECT count(*) FROM parent")).isEqualTo("0");
    assertThat(bob.attempt(get(x))).isEqualTo("10");
    bob.run("ALTER TABLE parent ATTACH PARTITION staged FOR VALUES IN (1)", "COMMIT");

    assertThat(alice.finish(set(x, 11)))
        .isEqualTo(server == Server.SKEIN ? SERIALIZATION_FAILURE : OK);
  }

  /// Alice must come before Bob, whose write she missed. The observer sees his write without hers.
  @ParameterizedTest
  @EnumSource
  void aReaderSeesAnImpossibleOrderBelowSerializable(Level level) throws Exception {
    beginBoth(level);
    assertThat(alice.attempt("SELECT sum(value) FROM t")).isEqualTo("30");
    bob.run(set(y, 25), "COMMIT");
    observer.run(level.begin());
    assertThat(values()).isEqualTo("10,25");
    observer.run("COMMIT");

    assertThat(alice.finish(set(x, 0)))
        .isEqualTo(level == Level.SERIALIZABLE ? SERIALIZATION_FAILURE : OK);
  }

  @Test
  void serializableTransactionsOnDifferentTablesBothCommit() throws Exception {
    observer.run("CREATE TABLE u (value int)");
    beginBoth(Level.SERIALIZABLE);
    alice.run("INSERT INTO u SELECT count(*) FROM u");
    bob.run("UPDATE t SET value = value + 1");

    assertThat(List.of(alice.finish(), bob.finish())).containsOnly(OK);
  }

  /// Both commit at the same moment, through different coordinators.
  @Test
  void exactlyOneOfTwoRacingSkewedWritersCommits() throws Exception {
    for (int round = 0; round < 10; round++) {
      beginBoth(Level.SERIALIZABLE);
      alice.run(set(x, "(SELECT sum(value) % 100 FROM t)"));
      bob.run(set(y, "(SELECT sum(value) % 100 FROM t)"));
      Future<String> first = alice.start("COMMIT");
      Future<String> second = bob.start("COMMIT");

      assertThat(List.of(first.get(), second.get()))
          .containsExactlyInAnyOrder(OK, SERIALIZATION_FAILURE);
    }
  }

  private void assertSecondCommitFailsIfSerializable(Level level, String serial, String skewed)
      throws SQLException {
    boolean isSerializable = level == Level.SERIALIZABLE;
    assertThat(alice.finish()).isEqualTo(OK);
    assertThat(bob.finish()).isEqualTo(isSerializable ? SERIALIZATION_FAILURE : OK);
    assertThat(values()).isEqualTo(isSerializable ? serial : skewed);
  }
}
