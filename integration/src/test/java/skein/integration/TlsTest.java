package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

class TlsTest {
  private static final String STORE_PASSWORD = "unimportant";

  @TempDir Path home;

  @Test
  void clientsReachASecuredPortOnlyIfTheyTrustIt() throws Exception {
    Path certificate = makeCertificate("server");
    String[] options = {
      "--tls-certificate=" + certificate, "--tls-key=" + home.resolve("server.key")
    };
    var launcher = new Launcher(home);
    try (var warehouse = Warehouse.start(launcher, Warehouse.ONE_PROCESS, options)) {
      int port = warehouse.port();
      assertThat(
              launcher
                  .run(
                      "sql",
                      "--port",
                      port,
                      "--tls-ca",
                      certificate,
                      "--format=csv",
                      "-c",
                      "SELECT 1 AS n")
                  .out())
          .isEqualTo("n\n1\n");
      String url = "jdbc:arrow-flight-sql://127.0.0.1:" + port + "?tlsRootCerts=" + certificate;
      try (Connection jdbc =
          DriverManager.getConnection(url, Warehouse.USER, warehouse.password())) {
        assertThat(Sql.rows(jdbc, "SELECT 1")).containsExactly("1");
      }

      Failures.assertOneLine(
          launcher.run(
              "sql", "--port", port, "--tls-ca", makeCertificate("other"), "-c", "SELECT 1"),
          "08001",
          "TLS");
      Failures.assertOneLine(
          launcher.run("sql", "--port", port, "-c", "SELECT 1"), "08006", "127.0.0.1:" + port);
    }
  }

  /// Writes `name.pem`, a self-signed certificate for loopback, and `name.key`.
  private Path makeCertificate(String name) throws Exception {
    Path file = home.resolve(name + ".p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                name,
                "-dname",
                "CN=" + name,
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                STORE_PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
    writePem(
        name + ".key",
        "PRIVATE KEY",
        store.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded());
    return writePem(name + ".pem", "CERTIFICATE", store.getCertificate(name).getEncoded());
  }

  private Path writePem(String file, String label, byte[] content) throws IOException {
    return Files.write(
        home.resolve(file),
        List.of(
            "-----BEGIN " + label + "-----",
            Base64.getMimeEncoder().encodeToString(content),
            "-----END " + label + "-----"));
  }
}
