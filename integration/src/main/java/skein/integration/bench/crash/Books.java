package skein.integration.bench.crash;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import skein.integration.harness.Sql;

/// What an auditor read in one snapshot.
///
/// @param tellers a teller's row as the segment of each account has it, so that every copy of the
///   replicated table is read
record Books(List<Account> accounts, List<Transfer> transfers, List<Booked> tellers) {
  record Account(int id, long balance) {}

  record Booked(int teller, long transfers) {}

  /// Their rows have the same types, so they can also be one statement.
  private static final List<String> QUERIES =
      List.of(
          "SELECT 'account', id::bigint, balance, 0, 0, 0 FROM accounts",
          "SELECT 'transfer', id, teller::bigint, source, target, amount FROM transfers",
          """
          SELECT DISTINCT 'teller', t.id::bigint, t.booked, 0, 0, 0
          FROM accounts a JOIN tellers t ON t.id <= a.id OR t.id > a.id
          """);

  static Books readInOneStatement(Connection connection) throws SQLException {
    return read(connection, List.of(String.join(" UNION ALL ", QUERIES)));
  }

  static Books readInOneTransaction(Connection connection) throws SQLException {
    Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    Books books = read(connection, QUERIES);
    Sql.execute(connection, "COMMIT");
    return books;
  }

  private static Books read(Connection connection, List<String> queries) throws SQLException {
    var books = new Books(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (String query : queries) {
      try (var statement = connection.createStatement();
          ResultSet row = statement.executeQuery(query)) {
        while (row.next()) {
          books.add(row);
        }
      }
    }
    return books;
  }

  private void add(ResultSet row) throws SQLException {
    switch (row.getString(1)) {
      case "account" -> accounts.add(new Account(row.getInt(2), row.getLong(3)));
      case "teller" -> tellers.add(new Booked(row.getInt(2), row.getLong(3)));
      default ->
          transfers.add(
              new Transfer(
                  row.getLong(2), row.getInt(3), row.getInt(4), row.getInt(5), row.getInt(6)));
    }
  }
}
