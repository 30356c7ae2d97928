package skein.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.RootAllocator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.app.cluster.Layout;
import skein.core.json.Json;
import skein.integration.harness.Launcher;
import skein.integration.harness.Ports;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;
import skein.integration.harness.Warehouse.Node;

class ClusterCommandTest {
  @TempDir static Path home;
  private static Launcher launcher;
  private static Warehouse cluster;

  @BeforeAll
  static void start() throws Exception {
    launcher = new Launcher(home.resolve("with blanks"));
    cluster = Warehouse.start(launcher, 2, "--coordinators=2", "--mirrors=0", "--memory=1g");
    Sql.execute(
        cluster,
        "CREATE TABLE numbers AS SELECT n FROM generate_series(1, 1000) AS n DISTRIBUTED BY (n)");
  }

  @AfterAll
  static void downStopsEverything() throws Exception {
    cluster.close();
    assertThat(cluster.nodes()).extracting(Node::state).containsOnly("down");
  }

  @Test
  void statusListsTheProcesses() throws Exception {
    int port = cluster.port();
    assertThat(cluster.nodes())
        .extracting(Node::role, Node::name, Node::port, Node::state)
        .containsExactly(
            tuple("etcd", "etcd", port + 199, "up"),
            tuple("coordinator", "coordinator-0", port, "up"),
            tuple("coordinator", "coordinator-1", port + 10, "up"),
            tuple("segment", "segment-0", port + 100, "up"),
            tuple("segment", "segment-1", port + 101, "up"));
    assertThat(launcher.run("cluster", "status", "--data", cluster.data()).out())
        .hasLineCount(6)
        .contains("segment-1");
  }

  @Test
  void rowsAreSpreadAndEachCoordinatorSeesThem() throws Exception {
    String query = "SELECT count(*) AS n, count(DISTINCT gp_segment_id) AS segments FROM numbers";
    assertThat(
            launcher.run("sql", "--port", cluster.port() + 10, "--format=csv", "-c", query).out())
        .isEqualTo("n,segments\n1000,2\n");
  }

  @Test
  void aCommitIsVisibleAtOnceThroughAnotherCoordinator() throws Exception {
    try (Connection writer = cluster.connect();
        Connection reader =
            DriverManager.getConnection(
                Warehouse.url(cluster.port() + 10), Warehouse.USER, cluster.password())) {
      Sql.execute(writer, "CREATE TABLE counter (n int)");
      for (int n = 1; n <= 20; n++) {
        Sql.execute(writer, "INSERT INTO counter VALUES (" + n + ")");
        assertThat(Sql.rows(reader, "SELECT count(*) FROM counter"))
            .containsExactly(String.valueOf(n));
      }
    }
  }

  @Test
  void upRestartsOnlyWhatIsDown() throws Exception {
    List<Node> before = cluster.nodes();
    cluster.kill(List.of(before.getLast()));
    assertThat(cluster.nodes().getLast().state()).isEqualTo("down");
    assertThatThrownBy(() -> Sql.rows(cluster, "SELECT sum(n) FROM numbers"))
        .hasMessageContaining("segment 1");

    Launcher.Outcome up = launcher.run("cluster", "up", "--data", cluster.data());

    assertThat(up.out()).startsWith("ready");
    assertThat(up.err().lines().filter(line -> line.startsWith("Starting")))
        .containsExactly("Starting segment-1");
    assertThat(cluster.nodes()).containsAll(before.subList(0, 4));
    assertThat(Sql.rows(cluster, "SELECT sum(n) FROM numbers")).containsExactly("500500");
  }

  @Test
  void everyFlightPortAsksForCredentials() throws Exception {
    for (Node node : cluster.nodes().subList(1, 5)) {
      try (var allocator = new RootAllocator();
          var client =
              FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", node.port()))
                  .build()) {
        assertUnauthenticated(() -> client.authenticateBasicToken(Warehouse.USER, "wrong"));
        assertUnauthenticated(() -> client.doAction(new Action("any")).hasNext());
        assertUnauthenticated(() -> client.getStream(new Ticket(new byte[1])).next());
      }
    }
  }

  @Test
  void etcdAsksForCredentials() {
    try (var etcd =
        Client.builder()
            .endpoints("http://127.0.0.1:" + (cluster.port() + 199))
            .retryMaxAttempts(0)
            .build()) {
      assertThatThrownBy(() -> etcd.getKVClient().get(ByteSequence.from("/skein", UTF_8)).get())
          .hasStackTraceContaining("user name is empty");
    }
  }

  @Test
  void noSecretIsOnACommandLineOrInALog() throws Exception {
    String[] secrets = {
      cluster.password(), Files.readString(cluster.data().resolve("etcd.password")).strip()
    };
    for (Node node : cluster.nodes()) {
      assertThat(ProcessHandle.of(node.pid()).orElseThrow().info().commandLine().orElseThrow())
          .doesNotContain(secrets);
      try (var logs = Files.newDirectoryStream(cluster.data().resolve(node.name()), "*.log")) {
        for (Path log : logs) {
          assertThat(log).content().doesNotContain(secrets);
        }
      }
    }
  }

  @Test
  void refusesToChangeOrShareTheDirectory() throws Exception {
    Failures.assertOneLine(
        launcher.run("cluster", "up", "--data", cluster.data(), "--segments=3"),
        "55000",
        "--segments 2");
    Failures.assertOneLine(
        launcher.run("start", "--data", cluster.data(), "--port", cluster.port() + 1),
        "55006",
        "cluster");
  }

  @Test
  void refusesAPortInUseBeforeItStartsAnything(@TempDir Path data) throws Exception {
    int port = Ports.freeRange();
    try (var _ = new ServerSocket(port + 100, 1, InetAddress.getLoopbackAddress())) {
      Failures.assertOneLine(up(launcher, data, port), "55006", "port " + (port + 100));
    }
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void saysThatThereAreNoMirrors(@TempDir Path data) throws Exception {
    Failures.assertOneLine(
        launcher.run(
            "cluster",
            "up",
            "--data",
            data,
            "--port",
            Ports.freeRange(),
            "--segments=2",
            "--mirrors=1"),
        "0A000",
        "mirrors");
  }

  @Test
  void saysHowToGetEtcd(@TempDir Path data, @TempDir Path programs) throws Exception {
    for (String program : List.of("bash", "readlink")) {
      Path installed = Path.of("/bin", program);
      Files.createSymbolicLink(
          programs.resolve(program),
          Files.exists(installed) ? installed : Path.of("/usr/bin", program));
    }
    Launcher.Outcome outcome =
        up(launcher.with("PATH", programs.toString()), data, Ports.freeRange());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("needs etcd", "apt-get install etcd-server");
  }

  @Test
  void downSparesAProcessThatOnlyHasAMembersOldId(@TempDir Path data) throws Exception {
    Process bystander = new ProcessBuilder("sleep", "60").start();
    try {
      Files.write(data.resolve("cluster.json"), Json.write(Layout.of(Ports.freeRange(), 1, 1)));
      Files.writeString(
          Files.createDirectory(data.resolve("segment-0")).resolve("pid"), bystander.pid() + "\n");
      launcher.run("cluster", "down", "--data", data).requireSuccess();
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroy();
    }
  }

  private static Launcher.Outcome up(Launcher launcher, Path data, int port) throws Exception {
    return launcher.run("cluster", "up", "--data", data, "--port", port, "--segments=1");
  }

  private static void assertUnauthenticated(ThrowingCallable call) {
    assertThatExceptionOfType(FlightRuntimeException.class)
        .isThrownBy(call)
        .extracting(error -> error.status().code())
        .isEqualTo(FlightStatusCode.UNAUTHENTICATED);
  }
}
