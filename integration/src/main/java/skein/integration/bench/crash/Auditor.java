package skein.integration.bench.crash;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;

/// Reads the books and has the ledger check them.
record Auditor(Ledger ledger, boolean inOneStatement) implements Job {
  @Override
  public void runOnce(Connection connection) throws SQLException {
    BitSet due = ledger.due();
    Books books =
        inOneStatement
            ? Books.readInOneStatement(connection)
            : Books.readInOneTransaction(connection);
    ledger.audit(books, due);
  }
}
