package skein.integration.bench.answers;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// One random schema, and queries over it whose answers Skein and PostgreSQL must agree on. A seed
/// decides all of it.
public final class FuzzRound {
  /// The tablespace that the warehouse must have.
  public static final String COLD = "cold";

  private static final int MAX_ROWS = 20_000;
  private static final int ROWS_SHOWN = 5;

  private final long seed;
  private final RandomTables tables;
  private final RandomQueries queries;
  private final List<String> settings = new ArrayList<>();

  public FuzzRound(long seed) {
    var dice = new Dice(seed);
    this.seed = seed;
    tables = new RandomTables(dice, COLD);
    queries = new RandomQueries(dice, tables.tables());
    if (dice.chance(25)) {
      settings.add("SET batch_rows = " + (3 + dice.below(30)));
    }
    if (dice.chance(10)) {
      settings.add("SET work_mem = '16kB'");
    }
    if (dice.chance(30)) {
      settings.add("SET enable_seqscan = off");
    }
  }

  /// The statements that set the round up on Skein.
  public List<String> script() {
    return Stream.concat(tables.steps().stream().map(RandomTables.Step::skein), settings.stream())
        .toList();
  }

  /// Goes on until `count` queries have been judged.
  ///
  /// @param goesOn is asked before each query
  public void run(int count, Database skein, Database postgres, Tally tally, BooleanSupplier goesOn)
      throws IOException, SQLException {
    try (var twins = Twins.open(skein, postgres, "round")) {
      Sql.execute(twins.skein(), script().toArray(String[]::new));
      Sql.execute(
          twins.postgres(),
          tables.steps().stream()
              .flatMap(step -> Stream.ofNullable(step.postgres()))
              .toArray(String[]::new));
      for (int judged = 0; judged < count && goesOn.getAsBoolean(); ) {
        judged += judge(queries.next(), twins, tally) ? 1 : 0;
      }
    }
  }

  private boolean judge(RandomQueries.Question question, Twins twins, Tally tally) {
    List<String> expected;
    try {
      expected = answer(twins.postgres(), question);
    } catch (SQLException _) {
      tally.skip();
      return false;
    }
    String place = "seed " + seed;
    try {
      List<String> actual = answer(twins.skein(), question);
      if (actual.equals(expected)) {
        tally.pass();
      } else {
        tally.fail("a wrong answer", place, question.sql(), difference(expected, actual));
      }
    } catch (SQLException | RuntimeException error) {
      tally.fail(error, place, question.sql());
    }
    return true;
  }

  private static List<String> answer(Connection connection, RandomQueries.Question question)
      throws SQLException {
    var rows = new ArrayList<String>();
    try (var statement = connection.createStatement();
        ResultSet result = statement.executeQuery(question.sql())) {
      while (result.next()) {
        var row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(spell(result, column));
        }
        rows.add(row.toString());
        if (rows.size() > MAX_ROWS) {
          throw new SQLException("the answer has more than " + MAX_ROWS + " rows");
        }
      }
    }
    if (!question.isOrdered()) {
      Collections.sort(rows);
    }
    return rows;
  }

  /// A numeric's scale and the sign of a zero are not compared.
  private static String spell(ResultSet row, int column) throws SQLException {
    if (row.getString(column) == null) {
      return "NULL";
    }
    Object value =
        switch (row.getMetaData().getColumnType(column)) {
          case Types.DATE -> row.getObject(column, LocalDate.class);
          case Types.TIMESTAMP -> row.getObject(column, LocalDateTime.class);
          default -> row.getObject(column);
        };
    return value instanceof Number
        ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
        : "'" + value + "'";
  }

  private static String difference(List<String> expected, List<String> actual) {
    Multiset<String> wanted = LinkedHashMultiset.create(expected);
    Multiset<String> got = LinkedHashMultiset.create(actual);
    return "%d rows instead of %d; missing %s, extra %s"
        .formatted(
            actual.size(),
            expected.size(),
            Iterables.limit(Multisets.difference(wanted, got), ROWS_SHOWN),
            Iterables.limit(Multisets.difference(got, wanted), ROWS_SHOWN));
  }
}
