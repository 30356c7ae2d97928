package skein.integration.bench.answers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// Runs one file of SQLite's logic tests. A query counts only if PostgreSQL passes it.
public final class LogicRun {
  private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\p{XDigit}+");

  private final LogicScript script;
  private final Twins twins;
  private final Tally tally;

  private LogicRun(LogicScript script, Twins twins, Tally tally) {
    this.script = script;
    this.twins = twins;
    this.tally = tally;
  }

  /// @param goesOn is asked before each record
  public static void run(
      LogicScript script, Database skein, Database postgres, Tally tally, BooleanSupplier goesOn)
      throws IOException, SQLException {
    try (var twins = Twins.open(skein, postgres, script.name().replaceAll("\\W", "_"))) {
      var run = new LogicRun(script, twins, tally);
      for (LogicScript.Step step : script.steps()) {
        if (!goesOn.getAsBoolean()) {
          return;
        }
        switch (step) {
          case LogicScript.Update update -> run.update(update);
          case LogicScript.Question question -> run.ask(question);
        }
      }
    }
  }

  private void update(LogicScript.Update update) {
    try {
      Sql.execute(twins.postgres(), update.sql());
    } catch (SQLException _) {
      return;
    }
    try {
      // A unique key must hold the distribution key, and no test relies on one being enforced.
      Sql.execute(twins.skein(), update.sql().replaceFirst("^CREATE UNIQUE INDEX", "CREATE INDEX"));
    } catch (SQLException | RuntimeException error) {
      tally.fail(error, script.name() + ":" + update.line(), update.sql());
    }
  }

  private void ask(LogicScript.Question question) {
    if (!passesOnPostgres(question)) {
      tally.skip();
      return;
    }
    String place = script.name() + ":" + question.line();
    try {
      List<String> answer = answer(twins.skein(), question);
      if (answer.equals(question.expected())) {
        tally.pass();
      } else {
        tally.fail(
            "a wrong answer", place, question.sql(), answer + " instead of " + question.expected());
      }
    } catch (SQLException | RuntimeException error) {
      tally.fail(error, place, question.sql());
    }
  }

  private boolean passesOnPostgres(LogicScript.Question question) {
    try {
      return answer(twins.postgres(), question).equals(question.expected());
    } catch (SQLException _) {
      return false;
    }
  }

  private static List<String> answer(Connection connection, LogicScript.Question question)
      throws SQLException {
    var rows = new ArrayList<List<String>>();
    try (var statement = connection.createStatement();
        ResultSet result = statement.executeQuery(question.sql())) {
      int width = Math.min(result.getMetaData().getColumnCount(), question.types().length());
      while (result.next()) {
        var row = new ArrayList<String>();
        for (int column = 0; column < width; column++) {
          row.add(spell(result.getObject(column + 1), question.types().charAt(column)));
        }
        rows.add(row);
      }
    }
    if (question.sort().equals("rowsort")) {
      rows.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    }
    var values = Lists.newArrayList(Iterables.concat(rows));
    if (question.sort().equals("valuesort")) {
      Collections.sort(values);
    }
    boolean isHashed =
        question.expected().size() == 1 && HASHED.matcher(question.expected().getFirst()).matches();
    return isHashed ? List.of(values.size() + " values hashing to " + hash(values)) : values;
  }

  @SuppressWarnings("deprecation") // The corpus is written in MD5.
  private static String hash(List<String> values) {
    Hasher hasher = Hashing.md5().newHasher();
    values.forEach(value -> hasher.putString(value + "\n", UTF_8));
    return hasher.hash().toString();
  }

  private static String spell(@Nullable Object value, char type) {
    return switch (value) {
      case null -> "NULL";
      case Boolean truth -> spell(truth ? 1 : 0, type);
      case Number number when type == 'I' -> Long.toString(number.longValue());
      case Number number when type == 'R' ->
          new BigDecimal(number.doubleValue()).setScale(3, RoundingMode.HALF_EVEN).toPlainString();
      default ->
          value.toString().isEmpty() ? "(empty)" : value.toString().replaceAll("[^ -~]", "@");
    };
  }
}
