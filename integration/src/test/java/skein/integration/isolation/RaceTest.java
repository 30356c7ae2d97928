package skein.integration.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.SharedServers;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Many sessions at READ COMMITTED, in whatever order they happen to run. No statement may fail,
/// and the totals must come out exact.
@ParameterizedClass(name = "{0} segment processes")
@ValueSource(ints = {Warehouse.ONE_PROCESS, 3})
@ExtendWith(SharedServers.Resolver.class)
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RaceTest {
  private static final int SESSIONS = 4;
  private static final int ROUNDS = Integer.getInteger("steps", 20);
  private static final int TOTAL = SESSIONS * ROUNDS;

  private interface Round {
    void run(Connection connection, int session, int round) throws SQLException;
  }

  @Parameter int segments;

  private final List<Connection> connections = new ArrayList<>();

  @BeforeEach
  void connect(SharedServers servers) throws Exception {
    String schema = servers.newSchemaName();
    while (connections.size() < SESSIONS) {
      connections.add(servers.connect(servers.warehouse(segments), schema, connections.size()));
    }
  }

  @AfterEach
  void disconnect() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"BY (id)", "REPLICATED"})
  void upsertsOfTheSameKeysAllCount(String distribution) throws Exception {
    execute("CREATE TABLE counters (id int PRIMARY KEY, n int) DISTRIBUTED " + distribution);
    race(
        (connection, _, round) ->
            Sql.execute(
                connection,
                """
                INSERT INTO counters VALUES (%d, 1), (%d, 1)
                ON CONFLICT (id) DO UPDATE SET n = counters.n + 1
                """
                    .formatted(round, round + 1)));

    assertThat(row("SELECT count(*), sum(n) FROM counters"))
        .isEqualTo(ROUNDS + 1 + "|" + 2 * TOTAL);
  }

  @Test
  void aRowThatKeepsMovingBetweenSegmentsStaysOneRow() throws Exception {
    execute("CREATE TABLE mover (id int PRIMARY KEY)", "INSERT INTO mover VALUES (0)");
    race(
        (connection, _, _) -> {
          assertThat(Sql.update(connection, "UPDATE mover SET id = id + 1")).isOne();
          assertThat(Sql.rows(connection, "SELECT id FROM mover")).hasSize(1);
        });

    assertThat(row("SELECT id FROM mover")).isEqualTo(String.valueOf(TOTAL));
  }

  @Test
  void workersThatSkipLockedRowsTakeEachJobOnce() throws Exception {

    execute("CREATE TABLE jobs AS SELECT generate_series(1, %d) AS id".formatted(2 * TOTAL));
    var taken = new ConcurrentLinkedQueue<String>();
    race(
        (connection, _, _) ->
            taken.addAll(
                Sql.rows(
                    connection,
                    """
                    DELETE FROM jobs
                    WHERE id = (SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                    RETURNING id
                    """)));

    assertThat(taken).hasSize(TOTAL).doesNotHaveDuplicates();
    assertThat(row("SELECT count(*) FROM jobs")).isEqualTo(String.valueOf(TOTAL));
  }

  @Test
  void aSerialColumnNeverRepeats() throws Exception {
    execute(
        "CREATE TABLE numbered (n int, id serial)", "INSERT INTO numbered VALUES (1), (2), (3)");
    race(
        (connection, _, _) ->
            Sql.execute(
                connection,
                "INSERT INTO numbered VALUES (0)",
                "INSERT INTO numbered SELECT -n FROM numbered WHERE n > 0"));

    int rows = 3 + 4 * TOTAL;
    assertThat(row("SELECT count(*), count(DISTINCT id) FROM numbered"))
        .isEqualTo(rows + "|" + rows);
  }

  @Test
  void writesSurviveSchemaChangesAndUpkeep() throws Exception {
    execute(
        "CREATE TABLE log (id int, day int, n int) DISTRIBUTED BY (id) PARTITION BY RANGE (day)",
        "CREATE TABLE rest PARTITION OF log DEFAULT");
    List<String> changes =
        List.of(
            "CREATE INDEX by_id ON log (id)",
            "ALTER TABLE log SET DISTRIBUTED BY (day)",
            "ALTER TABLE log ADD extra int DEFAULT 1",
            "ALTER TABLE log SPLIT DEFAULT PARTITION START (0) END (5)",
            "ALTER TABLE log SET TABLESPACE cold",
            "ALTER TABLE log ALTER n TYPE bigint",
            "VACUUM FULL log",
            "ALTER TABLE log ADD UNIQUE (id, day)",
            "ALTER TABLE log DROP extra",
            "ALTER TABLE log SET TABLESPACE pg_default");
    race(
        (connection, session, round) -> {
          if (session == 0 && round < changes.size()) {
            Sql.execute(connection, changes.get(round));
          }
          int id = session * ROUNDS + round;
          Sql.execute(connection, "INSERT INTO log VALUES (%d, %d, 1)".formatted(id, id % 10));
          assertThat(Sql.update(connection, "UPDATE log SET n = n + 1 WHERE id = " + id)).isOne();
        });

    assertThat(row("SELECT count(*), count(DISTINCT id), sum(n) FROM log"))
        .isEqualTo(TOTAL + "|" + TOTAL + "|" + 2 * TOTAL);
  }

  /// The sessions start each round together.
  private void race(Round work) throws Exception {
    try (var threads = Executors.newFixedThreadPool(SESSIONS)) {
      for (int round = 0; round < ROUNDS; round++) {
        var sessions = new ArrayList<Callable<Void>>();
        for (Connection connection : connections) {
          int session = sessions.size();
          int thisRound = round;
          sessions.add(
              () -> {
                work.run(connection, session, thisRound);
                return null;
              });
        }
        for (Future<Void> session : threads.invokeAll(sessions)) {
          session.get();
        }
      }
    }
  }

  private void execute(String... statements) throws SQLException {
    Sql.execute(connections.getFirst(), statements);
  }

  private String row(String query) throws SQLException {
    return String.join(",", Sql.rows(connections.getFirst(), query));
  }
}
