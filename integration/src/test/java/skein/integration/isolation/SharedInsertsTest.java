package skein.integration.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.flight.FlightRuntimeException;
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
import skein.integration.harness.FlightSession;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Small inserts that arrive together share a transaction, yet each has its own outcome.
@ParameterizedClass(name = "{0} segment processes")
@ValueSource(ints = {Warehouse.ONE_PROCESS, 3})
@ExtendWith(SharedServers.Resolver.class)
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedInsertsTest {
  private static final int SESSIONS = 8;
  private static final int ROUNDS = 25;

  private interface Script {
    void run(FlightSession session, int id);
  }

  @Parameter int segments;

  private Warehouse warehouse;
  private String schema;
  private Connection connection;

  @BeforeEach
  void connect(SharedServers servers) throws Exception {
    warehouse = servers.warehouse(segments);
    schema = servers.newSchemaName();
    connection = servers.connect(warehouse, schema, 0);
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"BY (id)", "REPLICATED"})
  void aBadRowFailsOnlyItsOwnStatement(String distribution) throws Exception {
    Sql.execute(
        connection,
        "CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v >= 0)) DISTRIBUTED "
            + distribution
            + " PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (-1) TO (100)",
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (100) TO (1000)",
        "INSERT INTO t VALUES (-1, 0)");

    together(
        (session, id) -> {
          switch (id % 10) {
            case 0 ->
                fails(session, "INSERT INTO t VALUES (%d, 1), (-1, 1)".formatted(id), "23505");
            case 1 -> fails(session, "INSERT INTO t VALUES (%d, -1)".formatted(id), "23514");
            case 2 -> fails(session, "INSERT INTO t VALUES (%d, 1)".formatted(id + 1000), "23514");
            case 3 ->
                assertThat(
                        session.execute(
                            "INSERT INTO t VALUES (%d, %d), (%d, 0)".formatted(id, id, id + 500)))
                    .isEqualTo(2);
            default ->
                assertThat(session.execute("INSERT INTO t VALUES (%d, %d)".formatted(id, id)))
                    .isEqualTo(1);
          }
        });

    assertThat(Sql.rows(connection, "SELECT id FROM t WHERE v > 0 AND v = id ORDER BY id"))
        .isEqualTo(
            IntStream.range(0, SESSIONS * ROUNDS)
                .filter(id -> id % 10 > 2)
                .mapToObj(Integer::toString)
                .toList());
    assertThat(Sql.rows(connection, "SELECT count(*) FROM t"))
        .containsExactly(Integer.toString(1 + SESSIONS * ROUNDS * 8 / 10));
  }

  @Test
  void eachSessionKeepsItsOwnSerial() throws Exception {
    Sql.execute(connection, "CREATE TABLE t (id serial PRIMARY KEY, v int)");

    together(
        (session, v) -> {
          var _ = session.execute("INSERT INTO t (v) VALUES (" + v + ")");
          long id = session.integers("SELECT lastval()").getFirst()[0];
          assertThat(session.integers("SELECT v FROM t WHERE id = " + id))
              .containsExactly(new long[] {v});
        });
  }

  @Test
  void anInsertThatWaitsForAKeyHoldsUpNoOther() throws Exception {
    Sql.execute(
        connection, "CREATE TABLE t (id int PRIMARY KEY)", "BEGIN", "INSERT INTO t VALUES (-1)");

    try (var waiter = open();
        var thread = Executors.newSingleThreadExecutor()) {
      Future<Long> waiting = thread.submit(() -> waiter.execute("INSERT INTO t VALUES (-1)"));
      try {
        together(
            (session, id) ->
                assertThat(session.execute("INSERT INTO t VALUES (" + id + ")")).isEqualTo(1));
        assertThat(waiting).isNotDone();
      } finally {
        Sql.execute(connection, "ROLLBACK");
      }
      assertThat(waiting.get()).isEqualTo(1);
    }
    assertThat(Sql.rows(connection, "SELECT count(*) FROM t"))
        .containsExactly(Integer.toString(SESSIONS * ROUNDS + 1));
  }

  @Test
  void exactlyOneInsertOfAKeySucceeds() throws Exception {
    Sql.execute(connection, "CREATE TABLE t (k int PRIMARY KEY, id int)");
    Set<String> stored = ConcurrentHashMap.newKeySet();

    together(
        (session, id) -> {
          if (succeeds(session, "INSERT INTO t VALUES (%d, %d)".formatted(id / 4, id), "23505")) {
            stored.add(Integer.toString(id));
          }
        });

    assertThat(Sql.rows(connection, "SELECT id FROM t"))
        .hasSize(SESSIONS * ROUNDS / 4)
        .containsExactlyInAnyOrderElementsOf(stored);
  }

  @Test
  void aTimeoutFailsOnlyItsOwnStatementAndStoresNothing() throws Exception {
    Sql.execute(connection, "CREATE TABLE t (id int, serial_id serial)");
    Set<String> stored = ConcurrentHashMap.newKeySet();

    together(
        (session, id) -> {
          String insert = "INSERT INTO t VALUES (" + id + ")";
          if (id % 3 > 0) {
            assertThat(session.execute(insert)).isEqualTo(1);
            stored.add(Integer.toString(id));
            return;
          }
          var _ = session.execute("SET statement_timeout = " + (1 + id % 20));
          if (succeeds(session, insert, "57014")) {
            stored.add(Integer.toString(id));
          }
          while (!succeeds(session, "SET statement_timeout = 0", "57014")) {
            Thread.onSpinWait();
          }
        });

    assertThat(Sql.rows(connection, "SELECT id FROM t"))
        .containsExactlyInAnyOrderElementsOf(stored);
  }

  @Test
  void noRowIsLostOrRepeatedWhileTheTableIsRedefined() throws Exception {
    Sql.execute(
        connection,
        "CREATE TABLE t (id int, v int) PARTITION BY RANGE (id)",
        "CREATE TABLE rest PARTITION OF t DEFAULT");
    List<String> changes =
        List.of(
            "ALTER v TYPE bigint",
            "SET DISTRIBUTED BY (v)",
            "SPLIT DEFAULT PARTITION START (50) END (150)",
            "ADD w int DEFAULT 1",
            "SET DISTRIBUTED REPLICATED",
            "SET DISTRIBUTED BY (id)");

    together(
        (session, id) -> {
          if (id % 30 == 0 && id > 0) {
            var _ = session.execute("ALTER TABLE t " + changes.get(id / 30 - 1));
          }
          assertThat(session.execute("INSERT INTO t (id, v) VALUES (%d, %d)".formatted(id, -id)))
              .isEqualTo(1);
        });

    assertThat(Sql.rows(connection, "SELECT id FROM t JOIN t u USING (id, v, w) ORDER BY id"))
        .isEqualTo(IntStream.range(0, SESSIONS * ROUNDS).mapToObj(Integer::toString).toList());
    assertThat(Sql.rows(connection, "SELECT count(*) FROM t WHERE id >= 50 AND id < 150"))
        .containsExactly("100");
  }

  /// Whether `sql` succeeds. If it does not, it must fail with `state`.
  private static boolean succeeds(FlightSession session, String sql, String state) {
    try {
      var _ = session.execute(sql);
      return true;
    } catch (FlightRuntimeException e) {
      assertThat(e).hasMessageContaining("[" + state + "]");
      return false;
    }
  }

  private static void fails(FlightSession session, String sql, String state) {
    assertThatThrownBy(() -> session.execute(sql)).hasMessageContaining("[" + state + "]");
  }

  private FlightSession open() throws IOException {
    FlightSession session = warehouse.openSession(warehouse.port());
    var _ = session.execute("SET search_path = " + schema);
    return session;
  }

  /// Runs the script once for each id.
  private void together(Script script) throws Exception {
    var nextId = new AtomicInteger();
    var start = new CyclicBarrier(SESSIONS);
    Callable<Void> client =
        () -> {
          try (FlightSession session = open()) {
            start.await();
            for (int round = 0; round < ROUNDS; round++) {
              script.run(session, nextId.getAndIncrement());
            }
          }
          return null;
        };
    try (var threads = Executors.newFixedThreadPool(SESSIONS)) {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(SESSIONS, client))) {
        done.get();
      }
    }
  }
}
