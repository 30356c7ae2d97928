package skein.integration.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The queries of TPC-DS, from Apache Spark's tests and in PostgreSQL's dialect.
final class TpcdsQueries {
  static final int COUNT = 99;

  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  /// An ORDER BY that is in no parentheses, up to its LIMIT.
  private static final Pattern LAST_ORDER =
      Pattern.compile(
          "(?i)(ORDER BY(?:[^()]|\\((?:[^()]|\\((?:[^()]|\\([^()]*+\\))*+\\))*+\\))*?)(\\s+LIMIT \\d+)?$");

  private record Rewrite(String pattern, String replacement) {}

  private static final List<Rewrite> REWRITES =
      List.of(
          new Rewrite("`", "\""),
          new Rewrite("(?i)INTERVAL (\\d+) days?", "INTERVAL '$1' DAY"),
          // DuckDB reserves this word.
          new Rewrite("\\) at,", ") am,"),
          // The specification's own form, since concat keeps the padding of char(n) and DuckDB has
          // none.
          new Rewrite(
              "concat\\(c_last_name, ', ', c_first_name\\)",
              "coalesce(c_last_name, '') || ', ' || coalesce(c_first_name, '')"),
          // The specification renamed this column.
          new Rewrite("c_last_review_date\\b", "c_last_review_date_sk"),
          // In PostgreSQL, an expression in ORDER BY cannot name a column of the result.
          new Rewrite(
              "(?s)(grouping\\(\\w+\\) \\+ grouping\\(\\w+\\))( AS lochierarchy.*WHEN )lochierarchy",
              "$1$2$1"));

  private TpcdsQueries() {}

  /// @param duckDb holds the tables
  static List<Suite.Query> of(int number, Connection duckDb) throws SQLException {
    var queries = new ArrayList<Suite.Query>();
    for (String part : IN_TWO_PARTS.contains(number) ? List.of("a", "b") : List.of("")) {
      queries.add(withoutTies("Q" + number + part, text(number + part), duckDb));
    }
    return queries;
  }

  private static String text(String name) {
    try {
      String sql = Resources.toString(Resources.getResource("tpcds/q" + name + ".sql"), UTF_8);
      for (Rewrite rewrite : REWRITES) {
        sql = sql.replaceAll(rewrite.pattern(), rewrite.replacement());
      }
      return sql.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Many queries cut through ties with their LIMIT. To have one right answer, they are also
  /// ordered by all their columns.
  private static Suite.Query withoutTies(String name, String sql, Connection duckDb)
      throws SQLException {
    Matcher order = LAST_ORDER.matcher(sql);
    if (!order.find()) {
      return new Suite.Query(name, sql, false);
    }
    try (var statement = duckDb.prepareStatement(sql)) {
      String positions =
          IntStream.rangeClosed(1, statement.getMetaData().getColumnCount())
              .mapToObj(position -> ", " + position)
              .collect(Collectors.joining());
      return new Suite.Query(name, order.replaceFirst("$1" + positions + "$2"), true);
    }
  }
}
