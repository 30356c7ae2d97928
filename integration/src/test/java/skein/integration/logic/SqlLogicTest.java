package skein.integration.logic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.settings.Settings;
import skein.integration.SharedServers;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Runs every file of cases through the JDBC driver, on one process and on three segments, with
/// full batches, and with tiny ones that spill.
///
/// `pending.txt` lists the records that cannot pass yet. It can only shrink, because a listed
/// record that passes fails this test.
@ParameterizedClass(name = "{0} segment processes")
@ValueSource(ints = {Warehouse.ONE_PROCESS, 3})
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(SharedServers.Resolver.class)
class SqlLogicTest {
  private static final Path CASES =
      Launcher.checkout().resolve("integration/src/test/resources/sql");
  private static final int TINY_BATCH_ROWS = 3;

  private enum Pending {
    /// It must be refused with 0A000.
    UNSUPPORTED,
    /// It needs the effect of an earlier statement that was refused.
    BLOCKED
  }

  private SharedServers servers;

  @Parameter int segments;

  private final Map<String, Connection> connections = new HashMap<>();

  @BeforeEach
  void useServers(SharedServers servers) {
    this.servers = servers;
  }

  @AfterEach
  void disconnect() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }

  static Stream<Arguments> filesAndBatchSizes() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("(" + System.getProperty("cases", ".*") + ")\\.slt"))
          .sorted()
          .toList()
          .stream()
          .flatMap(
              name ->
                  Stream.of(
                      Arguments.of(name, Settings.MAX_BATCH_ROWS),
                      Arguments.of(name, TINY_BATCH_ROWS)));
    }
  }

  @ParameterizedTest(name = "{0} in batches of {1}")
  @MethodSource("filesAndBatchSizes")
  void givesPostgresAnswers(String file, int batchRows) throws Exception {
    Map<Integer, Pending> pending = pending(file);
    String schema = servers.newSchemaName();
    var problems = new ArrayList<String>();
    boolean statementRefused = false;
    for (LogicCase record : LogicCase.read(CASES.resolve(file))) {
      Outcome outcome =
          Outcome.of(connection(record.connection(), schema, batchRows), record.sql());
      String problem = judge(record, outcome, pending.remove(record.line()), statementRefused);
      if (problem != null) {
        problems.add(
            "%s:%d: %s\n%s    got %s"
                .formatted(file, record.line(), problem, record.sql().indent(4), outcome));
      }
      statementRefused |= outcome.failedWith("0A000") && !isSelect(record);
    }
    pending
        .keySet()
        .forEach(line -> problems.add(file + ":" + line + ": pending.txt names no record"));
    assertThat(problems).withFailMessage(() -> String.join("\n", problems)).isEmpty();
  }

  /// What is wrong with an outcome, or null.
  private static String judge(
      LogicCase record, Outcome outcome, Pending pending, boolean statementRefused) {
    boolean passed = outcome.meets(record.expected());
    if (pending == null) {
      return passed ? null : "expected " + record.expected();
    }
    if (passed) {
      return "it passes, so remove it from pending.txt";
    }
    return switch (pending) {
      case UNSUPPORTED ->
          outcome.failedWith("0A000") ? null : "expected 0A000 or " + record.expected();
      case BLOCKED -> statementRefused && !outcome.failedWith("XX000") ? null : "it is not blocked";
    };
  }

  private static boolean isSelect(LogicCase record) {
    return record.isQuery() && record.sql().startsWith("SELECT");
  }

  private Connection connection(String name, String schema, int batchRows) throws Exception {
    if (!connections.containsKey(name)) {
      Connection connection =
          servers.connect(servers.warehouse(segments), schema, connections.size());
      connections.put(name, connection);

      Sql.execute(connection, "SET batch_rows = " + batchRows);
      if (batchRows == TINY_BATCH_ROWS) {
        Sql.execute(connection, "SET work_mem = '100B'");
      }
    }
    return connections.get(name);
  }

  private static Map<Integer, Pending> pending(String file) throws IOException {
    var pending = new TreeMap<Integer, Pending>();
    for (String line : Files.readAllLines(CASES.resolve("pending.txt"))) {
      String[] words = line.split("[: ]+", -1);
      if (words[0].equals(file)) {
        pending.put(Integer.valueOf(words[1]), Pending.valueOf(words[2].toUpperCase(Locale.ROOT)));
      }
    }
    return pending;
  }
}
