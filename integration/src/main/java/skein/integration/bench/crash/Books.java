package skein.integration.bench.crash;

import java.util.ArrayList;
import java.util.List;
import skein.integration.harness.FlightSession;

/// What an auditor read in one snapshot.
///
/// @param tellers the distinct rows in all copies of the replicated table
record Books(List<Account> accounts, List<Transfer> transfers, List<Booked> tellers) {
  record Account(int id, long balance) {}

  record Booked(int teller, long transfers) {}

  /// Their rows have the same types and start with the query's number, so they can also be one
  /// statement. The join makes each segment that has an account read its own copy of `tellers`.
  private static final List<String> QUERIES =
      List.of(
          "SELECT 0, id::bigint, balance, 0, 0, 0 FROM accounts",
          "SELECT 1, id, teller::bigint, source, target, amount FROM transfers",
          """
          SELECT DISTINCT 2, t.id::bigint, t.booked, 0, 0, 0
          FROM accounts a JOIN tellers t ON t.id + a.id >= 0
          """);

  static Books readInOneStatement(FlightSession session) {
    return read(session, List.of(String.join(" UNION ALL ", QUERIES)));
  }

  static Books readInOneTransaction(FlightSession session) {
    session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    Books books = read(session, QUERIES);
    session.execute("COMMIT");
    return books;
  }

  private static Books read(FlightSession session, List<String> queries) {
    var books = new Books(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    queries.forEach(query -> session.integers(query).forEach(books::add));
    return books;
  }

  private void add(long[] row) {
    switch ((int) row[0]) {
      case 0 -> accounts.add(new Account((int) row[1], row[2]));
      case 1 ->
          transfers.add(
              new Transfer(row[1], (int) row[2], (int) row[3], (int) row[4], (int) row[5]));
      default -> tellers.add(new Booked((int) row[1], row[2]));
    }
  }
}
