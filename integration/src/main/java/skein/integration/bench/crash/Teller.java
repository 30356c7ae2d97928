package skein.integration.bench.crash;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import skein.integration.harness.Sql;

/// Moves money, at each isolation level and in several ways. It locks accounts in no order, so
/// there are deadlocks too.
record Teller(int id, Bank bank, Ledger ledger, Random random) implements Job {
  private static final List<String> LEVELS =
      List.of("READ COMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE");
  private static final String OUTCOME_UNKNOWN = "08007";
  private static final int ROLLS_BACK_ONE_IN = 10;

  @Override
  public void runOnce(Connection connection) throws SQLException {
    int source = random.nextInt(bank.accounts());
    int target = (source + random.nextInt(1, bank.accounts())) % bank.accounts();
    Transfer transfer = ledger.attempt(id, source, target, random.nextInt(1, 100));
    try {
      write(connection, transfer);
    } catch (SQLException | RuntimeException e) {
      ledger.refuse(transfer);
      throw e;
    }
    if (random.nextInt(ROLLS_BACK_ONE_IN) == 0) {
      ledger.refuse(transfer);
      Sql.execute(connection, "ROLLBACK");
    } else {
      commit(connection, transfer);
    }
  }

  private void write(Connection connection, Transfer transfer) throws SQLException {
    Sql.execute(connection, "BEGIN ISOLATION LEVEL " + LEVELS.get(random.nextInt(LEVELS.size())));
    switch (random.nextInt(3)) {
      case 0 -> moveInOneStatement(connection, transfer);
      case 1 -> {
        add(connection, transfer.source(), -transfer.amount());
        Sql.execute(connection, "SAVEPOINT mistake");
        add(connection, transfer.source(), 1);
        Sql.execute(connection, "ROLLBACK TO mistake");
        add(connection, transfer.target(), transfer.amount());
      }
      default -> {
        readAndAdd(connection, transfer.source(), -transfer.amount());
        add(connection, transfer.target(), transfer.amount());
      }
    }
    change(
        connection,
        1,
        "INSERT INTO transfers VALUES (%d, %d, %d, %d, %d)"
            .formatted(transfer.id(), id, transfer.source(), transfer.target(), transfer.amount()));
    change(connection, 1, "UPDATE tellers SET booked = booked + 1 WHERE id = " + id);
  }

  private void commit(Connection connection, Transfer transfer) throws SQLException {
    try {
      Sql.execute(connection, "COMMIT");
    } catch (SQLException | RuntimeException e) {
      if (!Sql.stateOf(e).orElse(OUTCOME_UNKNOWN).equals(OUTCOME_UNKNOWN)) {
        ledger.refuse(transfer);
      }
      throw e;
    }
    ledger.acknowledge(transfer);
  }

  private static void moveInOneStatement(Connection connection, Transfer transfer)
      throws SQLException {
    change(
        connection,
        2,
        """
        UPDATE accounts SET balance = balance + CASE id WHEN %1$d THEN -%3$d ELSE %3$d END
        WHERE id IN (%1$d, %2$d)
        """
            .formatted(transfer.source(), transfer.target(), transfer.amount()));
  }

  private static void add(Connection connection, int account, int amount) throws SQLException {
    change(
        connection,
        1,
        "UPDATE accounts SET balance = balance + %d WHERE id = %d".formatted(amount, account));
  }

  /// This loses an update unless the row lock holds until the commit, or fails it.
  private static void readAndAdd(Connection connection, int account, int amount)
      throws SQLException {
    String query = "SELECT balance FROM accounts WHERE id = " + account + " FOR UPDATE";
    List<String> rows = Sql.rows(connection, query);
    checkCount(query, rows.size(), 1);
    long balance = Long.parseLong(rows.getFirst()) + amount;
    change(connection, 1, "UPDATE accounts SET balance = " + balance + " WHERE id = " + account);
  }

  private static void change(Connection connection, int rows, String sql) throws SQLException {
    checkCount(sql, Sql.update(connection, sql), rows);
  }

  private static void checkCount(String sql, long rows, int expected) {
    if (rows != expected) {
      throw new Violation("%d rows instead of %d for %s".formatted(rows, expected, sql));
    }
  }
}
