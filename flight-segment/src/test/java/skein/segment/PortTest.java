package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.Snapshot;
import skein.cluster.store.Eventually;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;
import skein.segment.dispatch.Dispatcher;
import skein.segment.flight.FlightSegmentClients;
import skein.segment.flight.Tls;

/// Segments' ports with TLS, and who may use them.
class PortTest {
  @TempDir static Path directory;
  private static Path certificate;
  private static Warehouse warehouse;

  @BeforeAll
  static void start() throws Exception {
    Path keys = directory.resolve("keys.p12");
    var keytool = new ArrayList<String>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", "test", "-dname", "CN=test"));
    keytool.addAll(List.of("-ext", "SAN=ip:127.0.0.1", "-storepass", "changeit"));
    keytool.addAll(List.of("-keystore", keys.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    char[] password = "changeit".toCharArray();
    var store = KeyStore.getInstance(keys.toFile(), password);
    certificate = pem("CERTIFICATE", store.getCertificate("test").getEncoded());
    Path key = pem("PRIVATE KEY", store.getKey("test", password).getEncoded());
    warehouse =
        new Warehouse(Warehouse.Kind.FLIGHT, directory, new Tls(certificate, key, certificate));
  }

  private static Path pem(String label, byte[] content) throws IOException {
    return Files.writeString(
        directory.resolve(label + ".pem"),
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content), label));
  }

  @AfterAll
  static void stop() {
    warehouse.close();
  }

  @Test
  void coordinatorAndSegmentsReachEachOther() {
    var plans = new Plans();
    PlanNode spread = plans.redistribute(Plans.series(1, 100), Plans.COORDINATOR);
    QueryPlan plan = plans.top(plans.gather(plans.redistribute(spread, Plans.ALL, 0)));

    assertThat(warehouse.cluster.shardMap().segments())
        .allMatch(segment -> segment.address().startsWith("grpc+tls://127.0.0.1:"));
    assertThat(warehouse.rows(plan)).hasSize(100);
  }

  @Test
  void aCertificateThatIsNotTrustedIsRefused() {
    try (var clients = new FlightSegmentClients(warehouse.cluster, null)) {
      SegmentClient client = clients.of(warehouse.cluster.shardMap().segments().getFirst());
      assertThatThrownBy(() -> client.call(new Request.ListTables(), new Cancellation()))
          .hasMessageStartingWith("[08006] cannot reach segment 0")
          .hasMessageContaining("certif");
    }
  }

  @Test
  void everyCallNeedsTheClustersSecret() throws Exception {
    var location = Location.forGrpcTls("127.0.0.1", warehouse.port(0));
    CallOption[] wrong = {new CredentialCallOption(new BearerCredentialWriter("wrong"))};
    String refusal = "only its own cluster may use";
    try (var allocator = new RootAllocator();
        InputStream trusted = Files.newInputStream(certificate);
        var client =
            FlightClient.builder(allocator, location).trustedCertificates(trusted).build()) {
      for (CallOption[] options : List.of(new CallOption[0], wrong)) {
        assertThatThrownBy(() -> client.doAction(new Action("any"), options).next())
            .hasMessageContaining(refusal);
        FlightStream stream = client.getStream(new Ticket(new byte[0]), options);
        assertThatThrownBy(stream::next).hasMessageContaining(refusal);
        var put =
            client.startPut(FlightDescriptor.command(new byte[0]), new AsyncPutListener(), options);
        assertThatThrownBy(put::getResult).hasMessageContaining(refusal);
      }
    }
  }

  @Test
  void segmentsStopTheSlicesOfACoordinatorThatVanishes() {
    var plans = new Plans();
    PlanNode probe = plans.redistribute(Plans.series(1, Plans.ENDLESS), Plans.ALL, 0);
    QueryPlan plan =
        plans.top(plans.gather(Plans.countAndSum(Plans.join(probe, Plans.series(1, 50_000)))));
    var clients = new FlightSegmentClients(warehouse.cluster, certificate);
    try (Snapshot snapshot = warehouse.node.snapshot();
        var dispatcher = new Dispatcher(warehouse.node, clients, new MemoryBudget(1 << 20))) {
      var running =
          CompletableFuture.runAsync(
              () ->
                  dispatcher.run(
                      warehouse.execution(plan, snapshot, new Cancellation()), () -> _ -> true),
              Thread::startVirtualThread);
      Eventually.holds(() -> assertThat(warehouse.memory.usedBytes()).isGreaterThan(1 << 20));

      clients.close();

      assertThatThrownBy(running::join).cause().hasMessageStartingWith("[08006]");
      warehouse.assertMemoryIsFreed();
    }
  }
}
