package skein.integration.logic;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// What a statement did.
sealed interface Outcome {
  record Updated(long count) implements Outcome {}

  record Returned(List<List<Cell>> rows) implements Outcome {}

  record Failed(String message) implements Outcome {}

  static Outcome of(Connection connection, String sql) {
    try (var statement = connection.createStatement()) {
      return statement.execute(sql)
          ? read(statement.getResultSet())
          : new Updated(statement.getUpdateCount());
    } catch (SQLException
        | RuntimeException e) { // The driver's errors in mid-stream are unchecked.
      return new Failed(String.valueOf(e.getMessage()).replace(sql, "..."));
    }
  }

  default boolean failedWith(String state) {
    return this instanceof Failed(String message) && message.contains("[" + state + "]");
  }

  default boolean meets(LogicCase.Expectation expectation) {
    return switch (expectation) {
      case LogicCase.Success _ -> !(this instanceof Failed);
      case LogicCase.Count(long rows) -> equals(new Updated(rows));
      case LogicCase.Failure(String state) -> failedWith(state);
      case LogicCase.Rows expected -> this instanceof Returned(var rows) && matches(expected, rows);
    };
  }

  private static Returned read(ResultSet results) throws SQLException {
    var rows = new ArrayList<List<Cell>>();
    while (results.next()) {
      var row = new ArrayList<Cell>();
      while (row.size() < results.getMetaData().getColumnCount()) {
        row.add(Cell.read(results, row.size() + 1));
      }
      rows.add(row);
    }
    return new Returned(rows);
  }

  private static boolean matches(LogicCase.Rows expected, List<List<Cell>> rows) {
    var unmatched = new ArrayList<>(rows);
    for (String line : expected.lines()) {
      Optional<List<Cell>> match =
          unmatched.stream()
              .limit(expected.inAnyOrder() ? unmatched.size() : 1)
              .filter(row -> matches(line.split(" \\| ", -1), row))
              .findFirst();
      if (match.isEmpty()) {
        return false;
      }
      unmatched.remove(match.get());
    }
    return unmatched.isEmpty();
  }

  private static boolean matches(String[] expected, List<Cell> row) {
    return expected.length == row.size()
        && IntStream.range(0, row.size()).allMatch(i -> row.get(i).matches(expected[i]));
  }
}
