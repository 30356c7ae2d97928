package skein.integration.harness;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;

/// Shorthand for JDBC.
public final class Sql {
  private static final Pattern STATE = Pattern.compile("\\[([0-9A-Z]{5})] ");

  private Sql() {}

  /// The SQLSTATE of a failure, or none if no server reported it. Apache's driver has it only in
  /// the message, and its failures in the middle of a result are unchecked.
  public static Optional<String> stateOf(Throwable failure) {
    if (failure instanceof PSQLException fromPostgres) {
      return Optional.ofNullable(fromPostgres.getSQLState());
    }
    return Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> STATE.matcher(String.valueOf(cause.getMessage())).results())
        .map(match -> match.group(1))
        .findFirst();
  }

  /// Returns the number of rows written.
  public static long update(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  public static void execute(Connection connection, String... statements) throws SQLException {
    for (String sql : statements) {
      try (var statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /// Runs statements on a connection of their own.
  public static void execute(Database database, String... statements)
      throws IOException, SQLException {
    try (Connection connection = database.connect()) {
      execute(connection, statements);
    }
  }

  /// Each row's values, separated by `|`.
  public static List<String> rows(Connection connection, String query) throws SQLException {
    try (var statement = connection.createStatement()) {
      return rows(statement.executeQuery(query));
    }
  }

  /// Reads and closes a result.
  public static List<String> rows(ResultSet results) throws SQLException {
    try (results) {
      var rows = new ArrayList<String>();
      while (results.next()) {
        var row = new StringJoiner("|");
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          row.add(results.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  public static List<String> rows(Database database, String query)
      throws IOException, SQLException {
    try (Connection connection = database.connect()) {
      return rows(connection, query);
    }
  }
}
