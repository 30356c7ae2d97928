package skein.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import skein.segment.flight.ListenOptions;
import skein.segment.flight.Tls;

class StartTest extends WarehouseTest {
  private static final String STORE_PASSWORD = "password";

  @Test
  void refusesADirectoryInUse() {
    assertThatThrownBy(() -> EmbeddedWarehouse.start(directory.resolve("data"), options("second")))
        .hasMessageStartingWith("[55006]")
        .hasMessageNotContaining("\n");
  }

  @Test
  void refusesAPortInUseAndLeavesTheDirectoryFree() {
    Path data = directory.resolve("second");
    assertThatThrownBy(() -> start(data, ListenOptions.loopback(warehouse.port())))
        .hasMessage("[55006] port %d on 127.0.0.1 is in use", warehouse.port());
    try (EmbeddedWarehouse second = start(data, ListenOptions.loopback(0))) {
      assertThat(second.port()).isNotEqualTo(warehouse.port());
    }
  }

  @Test
  void servesTlsAndThenNothingElse() throws Exception {
    Tls tls = selfSigned();
    var listen = new ListenOptions(ListenOptions.loopback(0).listen(), null, tls);
    try (EmbeddedWarehouse secure = start(directory.resolve("secure"), listen)) {
      String url =
          "jdbc:arrow-flight-sql://127.0.0.1:%d?tlsRootCerts=%s"
              .formatted(secure.port(), tls.certificate());
      try (var client = new Jdbc(DriverManager.getConnection(url, "skein", Jdbc.PASSWORD))) {
        assertThat(client.rows("SELECT address FROM skein.nodes WHERE role = 'coordinator'"))
            .containsExactly("grpc+tls://127.0.0.1:" + secure.port());
      }
      assertThatThrownBy(() -> Jdbc.connect(secure.port())).isInstanceOf(SQLException.class);
    }
  }

  private static EmbeddedWarehouse start(Path data, ListenOptions listen) {
    return EmbeddedWarehouse.start(
        data, new CoordinatorOptions("second", listen, () -> Jdbc.PASSWORD, 64 << 20));
  }

  private Tls selfSigned() throws IOException, InterruptedException, GeneralSecurityException {
    Path file = directory.resolve("keys.p12");
    Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
    var command = new ArrayList<>(List.of(keytool.toString(), "-keystore", file.toString()));
    command.addAll(List.of("-genkeypair", "-alias", "server", "-storepass", STORE_PASSWORD));
    command.addAll(List.of("-keyalg", "EC", "-dname", "CN=test", "-ext", "SAN=ip:127.0.0.1"));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
    return new Tls(
        pem("CERTIFICATE", keys.getCertificate("server").getEncoded()),
        pem("PRIVATE KEY", keys.getKey("server", STORE_PASSWORD.toCharArray()).getEncoded()),
        null);
  }

  private Path pem(String label, byte[] content) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, "tls", ".pem"),
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content), label));
  }
}
