package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.Cluster;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.store.EtcdMetaStore;
import skein.cluster.store.EtcdOptions;
import skein.cluster.store.TestEtcd;
import skein.core.catalog.Catalog;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Request;
import skein.segment.dispatch.Transaction;
import skein.segment.flight.ListenOptions;

/// One of three segments is a process of its own, and is killed with SIGKILL.
class KillTest {
  @TempDir Path directory;
  private Warehouse warehouse;
  private Process process;

  /// Serves as segment 0 until its input ends.
  static final class SegmentProcess {
    private SegmentProcess() {}

    static void main(String[] arguments) throws IOException {
      var etcd =
          new EtcdOptions(List.of(URI.create(arguments[0])), "root", TestEtcd.PASSWORD, null);
      var options = SegmentOptions.of(0, Path.of(arguments[1]), 128 << 20);
      SegmentServer.start(
          Cluster.open(EtcdMetaStore.connect(etcd)), options, ListenOptions.loopback(0));
      System.out.println("ready");
      System.in.transferTo(OutputStream.nullOutputStream());
      System.exit(0);
    }
  }

  @BeforeEach
  void start() throws IOException {
    warehouse = new Warehouse(Warehouse.Kind.FLIGHT, directory);
    warehouse.stop(0);
    launch();
  }

  @AfterEach
  void stop() {
    kill();
    warehouse.close();
  }

  private void launch() throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                SegmentProcess.class.getName(),
                warehouse.etcdEndpoint().toString(),
                warehouse.options(0).dataDirectory().toString())
            .redirectErrorStream(true)
            .start();
    var output = new StringBuilder();
    assertThat(process.inputReader().lines().peek(output::append).anyMatch("ready"::equals))
        .as("%s", output)
        .isTrue();
  }

  private void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Test
  void preparedTransactionsAreSettledAtTheNextStartAndARunningQueryFails() throws IOException {
    Table table = warehouse.createTable();
    assertThatThrownBy(() -> warehouse.start(0)).hasMessageStartingWith("[55006]");
    // Segment 0 prepares both transactions, and hears the outcome of neither.
    warehouse.interceptor =
        (segment, request) -> {
          if (segment == 0
              && (request instanceof Request.Commit || request instanceof Request.Abort)) {
            throw SqlError.of(SqlState.CONNECTION_FAILURE, "lost");
          }
        };
    try (Snapshot snapshot = warehouse.node.snapshot();
        Transaction doomed = warehouse.dispatcher.begin()) {
      warehouse.insert(doomed, snapshot, table, 1_000_000, 1_100_000);
      Function<Catalog, CatalogEdit> refuse =
          _ -> {
            throw SqlError.of(SqlState.DUPLICATE_TABLE, "refused");
          };
      assertThatThrownBy(() -> doomed.commit(refuse)).hasMessageEndingWith("refused");
    }
    warehouse.insert(table, 1, 100_000);

    var plans = new Plans();
    PlanNode endless = plans.redistribute(Plans.series(1, Plans.ENDLESS), Plans.ALL, 0);
    BatchSink.Writer killAtTheFirstRow =
        _ -> {
          kill();
          return true;
        };
    QueryPlan plan = plans.top(plans.gather(endless));
    assertThatThrownBy(() -> warehouse.run(plan, new Cancellation(), killAtTheFirstRow))
        .hasMessageStartingWith("[08006] cannot reach segment 0");
    warehouse.assertMemoryIsFreed();

    launch();
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 100_000));
    assertThat(warehouse.stored(table).stream().mapToLong(held -> held.table().rowCount()).sum())
        .isEqualTo(100_000);
  }
}
