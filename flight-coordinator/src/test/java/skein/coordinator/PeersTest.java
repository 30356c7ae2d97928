package skein.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.cluster.Cluster;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.segment.SegmentOptions;
import skein.segment.SegmentServer;
import skein.segment.flight.ListenOptions;

/// Two coordinators that reach three segments over Flight.
class PeersTest {
  private static final int SEGMENTS = 3;
  private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();

  private static Jdbc first;
  private static Jdbc second;

  @BeforeAll
  static void start(@TempDir Path directory) throws SQLException {
    MetaStore store = started(SqliteMetaStore.open(directory.resolve("meta.db")));
    Cluster cluster = Cluster.create(store, SEGMENTS, Cluster.defaultShardCount(SEGMENTS));
    for (int id = 0; id < SEGMENTS; id++) {
      var options = SegmentOptions.of(id, directory.resolve("segment-" + id), 128 << 20);
      started(SegmentServer.start(cluster, options, ListenOptions.loopback(0)));
    }
    first = connect(cluster, directory, "first");
    second = connect(cluster, directory, "second");
  }

  private static Jdbc connect(Cluster cluster, Path directory, String name) throws SQLException {
    var options = WarehouseTest.options(name);
    return started(Jdbc.connect(started(Coordinator.start(cluster, directory, options)).port()));
  }

  private static <T extends AutoCloseable> T started(T part) {
    STARTED.push(part);
    return part;
  }

  @AfterAll
  static void stop() throws Exception {
    while (!STARTED.isEmpty()) {
      STARTED.pop().close();
    }
  }

  @Test
  void eachSeesWhatTheOtherCommitted() throws SQLException {
    first.update("CREATE TABLE spread (n int) DISTRIBUTED BY (n)");
    assertThat(second.update("INSERT INTO spread SELECT * FROM generate_series(1, 1000)"))
        .isEqualTo(1000);
    assertThat(first.rows("SELECT sum(n), count(DISTINCT gp_segment_id) FROM spread"))
        .containsExactly("500500|3");
    first.update("DROP TABLE spread");
    assertThatThrownBy(() -> second.rows("SELECT * FROM spread")).hasMessageContaining("[42P01]");
  }

  @Test
  void aReplicatedTableCountsOnce() throws SQLException {
    first.update("CREATE TABLE copied (n int) DISTRIBUTED REPLICATED");
    try (PreparedStatement insert = second.prepare("INSERT INTO copied VALUES (?)")) {
      for (int n = 0; n < 5; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(5);
    }
    assertThat(first.rows("SELECT row_count FROM skein.partitions WHERE table_name = 'copied'"))
        .containsExactly("5");
  }

  @Test
  void showsNodesAndShards() throws SQLException {
    assertThat(first.rows("SELECT role, state, count(*) FROM skein.nodes GROUP BY 1, 2 ORDER BY 1"))
        .containsExactly("coordinator|up|2", "segment|up|3");
    assertThat(second.rows("SELECT count(*) FROM skein.shards GROUP BY primary_segment"))
        .containsExactly("4", "4", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(n int)", "AS SELECT * FROM generate_series(1, 100) AS s(n)"})
  void ofTwoThatCreateOneNameExactlyOneWins(String definition) throws Exception {
    for (int round = 0; round < 10; round++) {
      assertThat(race("CREATE TABLE raced " + definition, "CREATE TABLE raced " + definition))
          .containsExactlyInAnyOrder("done", "42P07");
      assertThat(second.rows("SELECT count(*) FROM raced"))
          .containsExactly(definition.startsWith("AS") ? "100" : "0");
      first.update("DROP TABLE raced");
    }
  }

  @Test
  void aViewNeverOutlivesItsTable() throws Exception {
    for (int round = 0; round < 10; round++) {
      first.update("CREATE TABLE base (n int)");
      assertThat(race("CREATE VIEW above AS SELECT * FROM base", "DROP TABLE base"))
          .isIn(List.of("done", "2BP01"), List.of("42P01", "done"));
      first.update("DROP TABLE IF EXISTS base CASCADE");
    }
  }

  @Test
  void twoThatCreateIfNotExistsBothSucceed() throws Exception {
    String create = "CREATE TABLE IF NOT EXISTS once AS SELECT * FROM generate_series(1, 100)";
    for (int round = 0; round < 5; round++) {
      assertThat(race(create, create)).containsExactly("done", "done");
      assertThat(second.rows("SELECT count(*) FROM once")).containsExactly("100");
      first.update("DROP TABLE once");
    }
  }

  @Test
  void twoThatAlterOneTableBothCount() throws Exception {
    first.update("CREATE TABLE altered AS SELECT n FROM generate_series(1, 100) AS s(n)");
    assertThat(
            race(
                "ALTER TABLE altered ALTER n TYPE numeric(5,1)",
                "ALTER TABLE altered ADD b int DEFAULT 2"))
        .containsExactly("done", "done");
    assertThat(race("UPDATE altered SET n = n + b", "ALTER TABLE altered SET DISTRIBUTED BY (b)"))
        .containsExactly("done", "done");
    assertThat(second.rows("SELECT sum(n)::text, sum(b) FROM altered"))
        .containsExactly("5250.0|200");
  }

  /// Runs a statement on each coordinator at once, and returns "done" or the SQLSTATE of each.
  private static List<String> race(String onFirst, String onSecond) throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<String> one = threads.submit(() -> first.outcome(onFirst));
      Future<String> other = threads.submit(() -> second.outcome(onSecond));
      return List.of(one.get(), other.get());
    }
  }
}
