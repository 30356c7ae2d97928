package skein.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.harness.Launcher;
import skein.integration.harness.Ports;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

class StartCommandTest {
  @TempDir Path home;

  @Test
  void keepsDataAndARandomPasswordAcrossRestartsAndPorts() throws Exception {
    var launcher = new Launcher(home.resolve("with blanks, 100% (ü)"));
    try (var warehouse = Warehouse.start(launcher, Warehouse.ONE_PROCESS, "--memory", "600m")) {
      Sql.execute(warehouse, "CREATE TABLE kept AS SELECT 42 AS answer");
      String password = warehouse.password();
      assertThat(password).hasSizeGreaterThanOrEqualTo(32);
      assertThat(permissions(launcher.savedPassword(warehouse.port()))).isEqualTo("rw-------");
      assertThat(permissions(warehouse.data().resolve("admin.password"))).isEqualTo("rw-------");
      assertThat(permissions(warehouse.data())).isEqualTo("rwx------");
      warehouse.stop();

      int port = Ports.freeRange();
      Launcher.Running again = launcher.start("start", "--data", warehouse.data(), "--port", port);
      try {
        again.awaitOutput("ready");
        assertThat(
                launcher
                    .run("sql", "--port", port, "--format=csv", "-c", "SELECT * FROM kept")
                    .out())
            .isEqualTo("answer\n42\n");
      } finally {
        again.process().destroy();
      }
      Launcher.Outcome outcome = again.awaitExit();
      assertThat(outcome.out()).contains("127.0.0.1:" + port).doesNotContain(password);
      assertThat(outcome.err()).isEmpty();
      assertThat(warehouse.data().resolve("skein.log"))
          .content()
          .contains("Stopped")
          .doesNotContain(password, "WARN", "ERROR");
    }
  }

  @Test
  void usesAChosenPasswordAndSavesItNowhere() throws Exception {
    String password = "correct: hörse battery";
    var chooser = new Launcher(home).with("SKEIN_PASSWORD", password);
    try (var warehouse = Warehouse.start(chooser, Warehouse.ONE_PROCESS)) {
      Object[] query = {"sql", "--port", warehouse.port(), "--format=csv", "-c", "SELECT 1 AS one"};
      assertThat(chooser.run(query).out()).isEqualTo("one\n1\n");
      Failures.assertOneLine(new Launcher(home).run(query), "28P01", "SKEIN_PASSWORD");
    }
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .as("%s", file)
            .doesNotContain(password);
      }
    }
  }

  @Test
  void refusesAPortInUse() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(taken.getLocalPort());
      var launcher = new Launcher(home);
      Failures.assertOneLine(
          launcher.run("start", "--data", home.resolve("data"), "--port", port), "55006", port);
      assertThat(launcher.savedPassword(taken.getLocalPort())).doesNotExist();
    }
  }

  @Test
  void refusesADirectoryInUseAndLeavesItsOwnerAlone() throws Exception {
    try (var warehouse = Warehouse.start(new Launcher(home), Warehouse.ONE_PROCESS)) {
      Launcher.Outcome second =
          warehouse
              .launcher()
              .run("start", "--data", warehouse.data(), "--port", warehouse.port() + 1);

      Failures.assertOneLine(second, "55006", warehouse.data().toString());
      assertThat(Sql.rows(warehouse, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void refusesAFileForADirectory() throws Exception {
    Path file = Files.createFile(home.resolve("file"));
    Failures.assertOneLine(
        new Launcher(home).run("start", "--data", file, "--port", Ports.freeRange()),
        "58030",
        file.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--memory=lots", "--memory=100m", "--port=70000", "--password=secret"})
  void refusesBadOptions(String option) throws Exception {
    Launcher.Outcome outcome =
        new Launcher(home).run("start", "--data", home.resolve("data"), option);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).hasLineCount(1).contains(option.substring(0, option.indexOf('=')));
    assertThat(home.resolve("data")).doesNotExist();
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
