package skein.integration.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import skein.integration.SharedServers;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Sends the same random writes, schema changes, savepoints and queries to Skein and to PostgreSQL,
/// and compares every outcome. The properties `seed` and `steps` give other and longer histories.
@ExtendWith(SharedServers.Resolver.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomHistoryTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int STEPS = Integer.getInteger("steps", 30);
  private static final int STATEMENTS_SHOWN = 12;

  /// When several rows are bad, which of these is reported depends on the order of the rows.
  private static final Set<String> BAD_ROW = Set.of("21000", "23502", "23505", "23514");

  /// The same session on both databases.
  private record Twins(Connection skein, Connection postgres) {}

  private final List<String> history = new ArrayList<>();
  private Random random;
  private Statements statements;
  private Twins writer;
  private Twins reader;

  static Stream<Arguments> layouts() {
    return Stream.of(Warehouse.ONE_PROCESS, 3)
        .flatMap(segments -> Stream.of(Layout.values()).map(each -> Arguments.of(each, segments)));
  }

  @ParameterizedTest(name = "{0} on {1} segment processes")
  @MethodSource("layouts")
  void everyOutcomeIsPostgres(Layout layout, int segments, SharedServers servers) throws Exception {
    random = new Random(Objects.hash(SEED, layout.name(), segments));
    statements = new Statements(random);
    String schema = servers.newSchemaName();
    Warehouse warehouse = servers.warehouse(segments);
    try (Connection skein = servers.connect(warehouse, schema, 0);
        Connection postgres = servers.connect(servers.postgres(), schema, 0);
        Connection otherSkein = servers.connect(warehouse, schema, 1);
        Connection otherPostgres = servers.connect(servers.postgres(), schema, 1)) {
      writer = new Twins(skein, postgres);
      reader = new Twins(otherSkein, otherPostgres);
      layout.create(skein, postgres);
      compare(writer, statements.bulkInsert());
      for (int step = 0; step < STEPS; step++) {
        step();
      }
      compare(reader, "SELECT id, day, n, price, note FROM t");
    }
  }

  private void step() {
    switch (random.nextInt(20)) {
      case 0, 1, 2 -> transaction();
      case 3, 4, 5 -> chore(statements.chore());
      case 6, 7 -> compare(writer, statements.schemaChange());
      case 8 -> writeBehindASnapshot();
      case 9, 10, 11, 12 -> compare(writer, statements.read());
      default -> write();
    }
  }

  private void transaction() {
    compare(writer, "BEGIN");
    compare(writer, "SAVEPOINT s");
    for (int left = random.nextInt(2, 10); left > 0; left--) {
      String sql =
          switch (random.nextInt(30)) {
            case 0 -> "TRUNCATE t";
            case 1, 2 -> statements.bulkInsert();
            case 3, 4, 5, 6 -> statements.schemaChange();
            case 7, 8, 9 -> "SAVEPOINT s";
            case 10, 11, 12 -> "ROLLBACK TO s";
            case 13, 14, 15, 16, 17 -> statements.read();
            default -> statements.write();
          };
      if (compare(writer, sql) instanceof Failed) {
        compare(writer, "ROLLBACK TO s");
      }
    }
    compare(writer, Statements.CHECKSUM);
    compare(writer, random.nextInt(3) == 0 ? "ROLLBACK" : "COMMIT");
    compare(reader, Statements.CHECKSUM);
  }

  /// Neither writes nor what tidies up after them may change what an older snapshot reads.
  private void writeBehindASnapshot() {
    compare(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    compare(reader, Statements.CHECKSUM);
    for (int i = 0; i < 3; i++) {
      write();
      chore(statements.chore());
    }
    compare(reader, Statements.CHECKSUM);
    compare(reader, "COMMIT");
  }

  private void write() {
    compare(writer, statements.write());
  }

  private void chore(String sql) {
    history.add(sql);
    assertThat(outcome(writer.skein, sql)).as(this::lastStatements).isInstanceOf(Done.class);
  }

  private Outcome compare(Twins session, String sql) {
    history.add(sql.strip());
    Outcome expected = outcome(session.postgres, sql);
    Outcome actual = outcome(session.skein, sql);
    if (expected instanceof Failed(String state, _) && actual instanceof Failed(String got, _)) {
      if (state.equals(got) || BAD_ROW.containsAll(List.of(state, got))) {
        return expected;
      }
    }
    assertThat(actual).as(this::lastStatements).isEqualTo(expected);
    return expected;
  }

  private String lastStatements() {
    List<String> last =
        history.subList(Math.max(0, history.size() - STATEMENTS_SHOWN), history.size());
    return "statement " + history.size() + ", the last of:\n" + String.join(";\n", last);
  }

  private sealed interface Outcome {}

  private record Done(long count) implements Outcome {}

  private record Returned(List<String> sortedRows) implements Outcome {}

  private record Failed(String state, String message) implements Outcome {}

  private static Outcome outcome(Connection connection, String sql) {
    try (var statement = connection.createStatement()) {
      return statement.execute(sql)
          ? new Returned(Sql.rows(statement.getResultSet()).stream().sorted().toList())
          : new Done(statement.getUpdateCount());
    } catch (SQLException | RuntimeException e) {
      return new Failed(Sql.stateOf(e).orElse("none"), e.getMessage());
    }
  }
}
