package skein.integration;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import skein.integration.harness.Warehouse;

/// Shorthand for JDBC.
public final class Sql {
  private Sql() {}

  public static void execute(Connection connection, String... statements) throws SQLException {
    for (String sql : statements) {
      try (var statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /// Runs statements on a connection of their own.
  public static void execute(Warehouse warehouse, String... statements)
      throws IOException, SQLException {
    try (Connection connection = warehouse.connect()) {
      execute(connection, statements);
    }
  }

  /// Each row's values, separated by `|`.
  public static List<String> rows(Connection connection, String query) throws SQLException {
    try (var statement = connection.createStatement();
        var results = statement.executeQuery(query)) {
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

  public static List<String> rows(Warehouse warehouse, String query)
      throws IOException, SQLException {
    try (Connection connection = warehouse.connect()) {
      return rows(connection, query);
    }
  }
}
