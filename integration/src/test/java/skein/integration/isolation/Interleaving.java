package skein.integration.isolation;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import skein.integration.SharedServers;
import skein.integration.harness.Database;

/// Sessions on a table `t` whose rows `x` and `y` have the values 10 and 20. In Skein the rows lie
/// on different segments, and Alice and Bob use different coordinators.
///
/// Every test also runs on PostgreSQL, which shows that what it expects is right.
@ExtendWith(SharedServers.Resolver.class)
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Interleaving {
  enum Server {
    SKEIN,
    POSTGRES
  }

  @Parameter Server server;

  Session alice;
  Session bob;
  Session observer;

  /// Keys. The third is not in the table, and belongs on a third segment.
  int x = 1;

  int y = 2;
  int z = 3;

  @BeforeEach
  void connect(SharedServers servers) throws Exception {
    Database database = server == Server.SKEIN ? servers.warehouse(3) : servers.postgres();
    String schema = servers.newSchemaName();
    alice = new Session(servers.connect(database, schema, 0));
    bob = new Session(servers.connect(database, schema, 1));
    observer = new Session(servers.connect(database, schema, 2));
    if (server == Server.SKEIN) {
      spreadKeys();
    }
    observer.run("CREATE TABLE t (id int PRIMARY KEY, value int)", insert(x, 10), insert(y, 20));
  }

  @AfterEach
  void disconnect() throws SQLException {
    try (var _ = observer;
        var _ = bob) {
      alice.close();
    }
  }

  void beginBoth(Level level) throws SQLException {
    alice.run(level.begin());
    bob.run(level.begin());
  }

  /// Starts a statement, and returns once the database lists it as waiting for a lock.
  Future<String> startBlocked(Session session, String sql) throws Exception {
    String locks = server == Server.SKEIN ? "skein.locks" : "pg_locks";
    String waiting = "SELECT count(*) FROM " + locks + " WHERE NOT granted";
    String before = observer.attempt(waiting);
    Future<String> outcome = session.start(sql);
    while (observer.attempt(waiting).equals(before)) {
      if (outcome.isDone()) {
        throw new AssertionError(sql + " did not wait, and gave " + outcome.get());
      }
      Thread.sleep(Duration.ofMillis(5));
    }
    return outcome;
  }

  /// The committed values, in the order of their keys.
  String values() {
    return observer.attempt("SELECT value FROM t ORDER BY id");
  }

  static String get(int key) {
    return "SELECT value FROM t WHERE id = " + key;
  }

  static String set(int key, Object value) {
    return "UPDATE t SET value = " + value + " WHERE id = " + key;
  }

  static String insert(int key, int value) {
    return "INSERT INTO t VALUES (" + key + ", " + value + ")";
  }

  private void spreadKeys() throws SQLException {
    observer.run("CREATE TABLE spread AS SELECT generate_series(1, 50) AS id DISTRIBUTED BY (id)");
    String keys = observer.attempt("SELECT min(id) FROM spread GROUP BY gp_segment_id ORDER BY 1");
    int[] oneOfEachSegment = Stream.of(keys.split(",", -1)).mapToInt(Integer::parseInt).toArray();
    x = oneOfEachSegment[0];
    y = oneOfEachSegment[1];
    z = oneOfEachSegment[2];
  }
}
