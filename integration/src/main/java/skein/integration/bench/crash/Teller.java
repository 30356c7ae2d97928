package skein.integration.bench.crash;

import java.util.List;
import java.util.Random;
import org.apache.arrow.flight.FlightRuntimeException;
import skein.integration.harness.FlightSession;
import skein.integration.harness.Sql;

/// Moves money, at each isolation level and in several ways. It locks accounts in no order, so
/// there are deadlocks too.
record Teller(int id, Bank bank, Ledger ledger, Random random) implements Job {
  private static final List<String> LEVELS =
      List.of(
          "READ COMMITTED",
          "READ COMMITTED",
          "READ UNCOMMITTED",
          "REPEATABLE READ",
          "SERIALIZABLE");
  private static final String OUTCOME_UNKNOWN = "08007";
  private static final int ROLLS_BACK_ONE_IN = 10;

  @Override
  public void runOnce(FlightSession session) {
    int source = random.nextInt(bank.accounts());
    int target = (source + random.nextInt(1, bank.accounts())) % bank.accounts();
    Transfer transfer = ledger.attempt(id, source, target, random.nextInt(1, 100));
    try {
      write(session, transfer);
    } catch (FlightRuntimeException e) {
      ledger.refuse(transfer);
      throw e;
    }
    if (random.nextInt(ROLLS_BACK_ONE_IN) == 0) {
      ledger.refuse(transfer);
      session.execute("ROLLBACK");
    } else {
      commit(session, transfer);
    }
  }

  private void write(FlightSession session, Transfer transfer) {
    session.execute("BEGIN ISOLATION LEVEL " + LEVELS.get(random.nextInt(LEVELS.size())));
    switch (random.nextInt(3)) {
      case 0 -> moveInOneStatement(session, transfer);
      case 1 -> {
        add(session, transfer.source(), -transfer.amount());
        session.execute("SAVEPOINT mistake");
        add(session, transfer.source(), 1);
        session.execute("ROLLBACK TO mistake");
        add(session, transfer.target(), transfer.amount());
      }
      default -> {
        readAndAdd(session, transfer.source(), -transfer.amount());
        add(session, transfer.target(), transfer.amount());
      }
    }
    change(
        session,
        1,
        "INSERT INTO transfers VALUES (%d, %d, %d, %d, %d)"
            .formatted(transfer.id(), id, transfer.source(), transfer.target(), transfer.amount()));
    change(session, 1, "UPDATE tellers SET booked = booked + 1 WHERE id = " + id);
  }

  private void commit(FlightSession session, Transfer transfer) {
    try {
      session.execute("COMMIT");
    } catch (FlightRuntimeException e) {
      if (!Sql.stateOf(e).orElse(OUTCOME_UNKNOWN).equals(OUTCOME_UNKNOWN)) {
        ledger.refuse(transfer);
      }
      throw e;
    }
    ledger.acknowledge(transfer);
  }

  private static void moveInOneStatement(FlightSession session, Transfer transfer) {
    change(
        session,
        2,
        """
        UPDATE accounts SET balance = balance + CASE id WHEN %1$d THEN -%3$d ELSE %3$d END
        WHERE id IN (%1$d, %2$d)
        """
            .formatted(transfer.source(), transfer.target(), transfer.amount()));
  }

  private static void add(FlightSession session, int account, int amount) {
    change(
        session,
        1,
        "UPDATE accounts SET balance = balance + %d WHERE id = %d".formatted(amount, account));
  }

  /// This loses an update unless the row lock holds until the commit, or fails it.
  private static void readAndAdd(FlightSession session, int account, int amount) {
    String query = "SELECT balance FROM accounts WHERE id = " + account + " FOR UPDATE";
    List<long[]> rows = session.integers(query);
    checkCount(query, rows.size(), 1);
    long balance = rows.getFirst()[0] + amount;
    change(session, 1, "UPDATE accounts SET balance = " + balance + " WHERE id = " + account);
  }

  private static void change(FlightSession session, int rows, String sql) {
    checkCount(sql, session.execute(sql), rows);
  }

  private static void checkCount(String sql, long rows, int expected) {
    if (rows != expected) {
      throw new Violation("%d rows instead of %d for %s".formatted(rows, expected, sql));
    }
  }
}
