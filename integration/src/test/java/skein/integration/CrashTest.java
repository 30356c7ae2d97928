package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Kills processes with -9 while clients load. Each load must then be there whole or not at all,
/// and there if it was acknowledged.
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrashTest {
  private static final int BULK_ROWS = 60_000;
  private static final int SMALL_ROWS = 24;
  private static final int LOADS_BEFORE_A_KILL = 2;

  @TempDir Path home;

  private final Random random = new Random(1);
  private final AtomicInteger nextLoad = new AtomicInteger();
  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Integer> rowsOfLoad = new ConcurrentHashMap<>();

  @Test
  void oneProcess() throws Exception {
    loadAndKill(Warehouse.ONE_PROCESS, List.of("server", "server", "server", "server"));
  }

  @Test
  void cluster() throws Exception {
    loadAndKill(3, List.of("segment-1", "coordinator-0", "etcd", ".*"));
  }

  /// @param victims for each round, a pattern for the names of the processes to kill
  private void loadAndKill(int segments, List<String> victims) throws Exception {
    try (var warehouse = Warehouse.start(new Launcher(home), segments)) {
      Sql.execute(warehouse, "CREATE TABLE loads (load int, n int, note text) DISTRIBUTED BY (n)");
      for (String victim : victims) {
        List<Warehouse.Node> doomed =
            warehouse.nodes().stream().filter(node -> node.name().matches(victim)).toList();
        var stop = new AtomicBoolean();
        var underWay = new CountDownLatch(2);
        try (var clients = Executors.newVirtualThreadPerTaskExecutor()) {
          Future<?> bulk = clients.submit(() -> load(warehouse, BULK_ROWS, underWay, stop));
          Future<?> small = clients.submit(() -> load(warehouse, SMALL_ROWS, underWay, stop));
          underWay.await();
          Thread.sleep(random.nextInt(150));
          stop.set(true);
          warehouse.kill(doomed);
          warehouse.revive();
          bulk.get();
          small.get();
        }
        verify(warehouse);
      }
    }
  }

  /// Loads until it is told that a kill is coming, and then until that breaks a load, for a while.
  private Void load(Warehouse warehouse, int rows, CountDownLatch underWay, AtomicBoolean killing)
      throws Exception {
    int done = 0;
    int afterWarning = 0;
    try (Connection connection = warehouse.connect()) {
      while (afterWarning < LOADS_BEFORE_A_KILL) {
        int load = nextLoad.incrementAndGet();
        rowsOfLoad.put(load, rows);
        Sql.execute(connection, rows == BULK_ROWS ? copy(load) : insert(load));
        acknowledged.add(load);
        if (++done == LOADS_BEFORE_A_KILL) {
          underWay.countDown();
        }
        afterWarning += killing.get() ? 1 : 0;
      }
    } catch (SQLException | RuntimeException e) {
      if (!killing.get()) {
        throw e;
      }
    } finally {
      underWay.countDown();
    }
    return null;
  }

  private String copy(int load) throws IOException {
    Path file = home.resolve("load" + load + ".csv");
    Files.write(
        file,
        IntStream.rangeClosed(1, BULK_ROWS).mapToObj(n -> load + "," + n + ",row " + n).toList());
    return "COPY loads FROM '" + file + "' (FORMAT csv)";
  }

  private static String insert(int load) {
    return IntStream.rangeClosed(1, SMALL_ROWS)
        .mapToObj(n -> "(" + load + ", " + n + ", 'row " + n + "')")
        .collect(Collectors.joining(", ", "INSERT INTO loads VALUES ", ""));
  }

  private void verify(Warehouse warehouse) throws Exception {
    List<String> found =
        Sql.rows(
            warehouse,
            "SELECT load, count(*), sum(n) FROM loads WHERE note = 'row ' || n GROUP BY load");
    assertThat(found)
        .containsAll(acknowledged.stream().map(this::whole).toList())
        .isSubsetOf(rowsOfLoad.keySet().stream().map(this::whole).toList());
    // What was seen once must not vanish in a later crash, acknowledged or not.
    found.forEach(row -> acknowledged.add(Integer.valueOf(row.substring(0, row.indexOf('|')))));
  }

  private String whole(int load) {
    long rows = rowsOfLoad.get(load);
    return load + "|" + rows + "|" + rows * (rows + 1) / 2;
  }
}
