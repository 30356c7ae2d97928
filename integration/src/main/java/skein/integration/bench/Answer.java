package skein.integration.bench;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// All rows of a query, and how long it took from sending the text until the last value was read.
record Answer(List<String> labels, List<List<Object>> rows, Duration time) {
  private static final Pattern ORDER =
      Pattern.compile("ORDER BY ([\\w, ]+?)(?:\\s+LIMIT (\\d+))?$");
  private static final double ABSOLUTE_TOLERANCE = 1e-6;
  private static final double RELATIVE_TOLERANCE = 1e-12;

  private enum Null {
    NULL
  }

  static Answer fetch(Connection connection, String sql) throws SQLException {
    var labels = new ArrayList<String>();
    var rows = new ArrayList<List<Object>>();
    long started = System.nanoTime();
    try (var statement = connection.createStatement();
        var results = statement.executeQuery(sql)) {
      var columns = results.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        labels.add(columns.getColumnLabel(column));
      }
      while (results.next()) {
        var row = new ArrayList<Object>(labels.size());
        for (int column = 1; column <= labels.size(); column++) {
          row.add(Objects.requireNonNullElse(results.getObject(column), Null.NULL));
        }
        rows.add(row);
      }
    }
    return new Answer(labels, rows, Duration.ofNanos(System.nanoTime() - started));
  }

  /// Says how `actual` differs from this answer to `sql`. Rows that tie under its ORDER BY may come
  /// in any order, and where its LIMIT cuts through a tie, any of the tied rows will do.
  Optional<String> differenceTo(Answer actual, String sql) {
    Matcher order = ORDER.matcher(sql);
    return order.find()
        ? difference(
            actual, columns(order.group(1)), String.valueOf(rows.size()).equals(order.group(2)))
        : difference(actual, List.of(), false);
  }

  /// The same for a query that orders by all its columns.
  Optional<String> differenceInOrder(Answer actual) {
    return difference(actual, allColumns(), false);
  }

  private List<Integer> allColumns() {
    return IntStream.range(0, labels.size()).boxed().toList();
  }

  private Optional<String> difference(Answer actual, List<Integer> keys, boolean cut) {
    if (rows.isEmpty() && actual.rows.isEmpty()) {
      return Optional.empty(); // Version 18.3 of Apache's driver lists the columns of these twice.
    }
    if (rows.size() != actual.rows.size() || labels.size() != actual.labels.size()) {
      return Optional.of("expected " + shape() + " but got " + actual.shape());
    }
    List<Integer> all = allColumns();

    for (int start = 0, end = 0; start < rows.size(); start = end) {
      while (end < rows.size() && same(rows.get(start), rows.get(end), keys)) {
        end++;
      }
      boolean lastTie = cut && end == rows.size();
      var candidates = new ArrayList<>(actual.rows.subList(start, end));
      for (List<Object> expected : rows.subList(start, end)) {
        var match =
            candidates.stream()
                .filter(row -> same(expected, row, lastTie ? keys : all))
                .findFirst();
        if (match.isEmpty()) {
          return Optional.of(
              "at row "
                  + (start + 1)
                  + ", expected "
                  + expected
                  + " but got "
                  + candidates.getFirst());
        }
        candidates.remove(match.get());
      }
    }
    return Optional.empty();
  }

  private String shape() {
    return rows.size() + " rows of " + labels.size() + " columns";
  }

  private List<Integer> columns(String orderBy) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(orderBy.replace(" DESC", ""))
        .map(labels::indexOf)
        .toList();
  }

  private static boolean same(List<Object> expected, List<Object> actual, List<Integer> columns) {
    return columns.stream().allMatch(column -> same(expected.get(column), actual.get(column)));
  }

  /// Numbers must be exactly equal, unless DuckDB computes them in floating point.
  private static boolean same(Object expected, Object actual) {
    if (expected instanceof Null || actual instanceof Null) {
      return expected.equals(actual);
    }
    return switch (expected) {
      case Double wanted when actual instanceof Number got ->
          Math.abs(wanted - got.doubleValue())
              <= Math.max(ABSOLUTE_TOLERANCE, Math.abs(wanted) * RELATIVE_TOLERANCE);
      case Number wanted ->
          actual instanceof Number got
              && new BigDecimal(wanted.toString()).compareTo(new BigDecimal(got.toString())) == 0;
      // DuckDB does not pad char(n).
      default -> expected.toString().stripTrailing().equals(actual.toString().stripTrailing());
    };
  }
}
