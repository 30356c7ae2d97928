package skein.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A connection through Apache's driver, with the short forms that tests need.
public record Jdbc(Connection connection) implements AutoCloseable {
  public static final String PASSWORD = "tést: password";

  public static Jdbc connect(int port) throws SQLException {
    return new Jdbc(DriverManager.getConnection(url(port), "skein", PASSWORD));
  }

  public static String url(int port) {
    return "jdbc:arrow-flight-sql://127.0.0.1:" + port + "?useEncryption=false";
  }

  public int update(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  public void run(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /// Runs a statement, and returns "done" or its SQLSTATE.
  public String outcome(String sql) {
    try {
      run(sql);
      return "done";
    } catch (SQLException e) {
      Matcher state = Pattern.compile("\\[(\\w{5})]").matcher(e.getMessage());
      return state.find() ? state.group(1) : e.getMessage();
    }
  }

  public PreparedStatement prepare(String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  /// Each row as its values with bars between them.
  public List<String> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      var rows = new ArrayList<String>();
      while (result.next()) {
        var row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /// Waits until a query returns the given rows.
  public void await(String sql, String... expected) throws SQLException, InterruptedException {
    Instant deadline = Instant.now().plusSeconds(30);
    while (!rows(sql).equals(List.of(expected)) && Instant.now().isBefore(deadline)) {
      Thread.sleep(10);
    }
    assertThat(rows(sql)).containsExactly(expected);
  }

  /// Waits until `count` statements are running, besides the one that asks.
  public void awaitRunning(int count) throws SQLException, InterruptedException {
    await("SELECT count(*) - 1 FROM skein.queries", String.valueOf(count));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
