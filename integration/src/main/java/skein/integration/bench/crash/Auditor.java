package skein.integration.bench.crash;

import java.util.BitSet;
import skein.integration.harness.FlightSession;

/// Reads the books and has the ledger check them.
record Auditor(Ledger ledger, boolean inOneStatement) implements Job {
  @Override
  public void runOnce(FlightSession session) {
    BitSet due = ledger.due();
    Books books =
        inOneStatement ? Books.readInOneStatement(session) : Books.readInOneTransaction(session);
    ledger.audit(books, due);
  }
}
