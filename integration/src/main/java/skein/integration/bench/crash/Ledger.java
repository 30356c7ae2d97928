package skein.integration.bench.crash;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multisets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// What the clients were told, and so what every later snapshot must and must not show.
final class Ledger {
  private final Bank bank;
  private final List<Transfer> attempted = new ArrayList<>();
  private final BitSet refused = new BitSet();

  /// Acknowledged, or seen by an audit. Whatever is neither this nor refused may go either way.
  private final BitSet committed = new BitSet();

  private int acknowledgedCount;
  private int auditCount;

  /// @param committedInDoubt how many of those in doubt an audit found
  record Totals(int acknowledged, int refused, int inDoubt, int committedInDoubt, int audits) {}

  Ledger(Bank bank) {
    this.bank = bank;
  }

  synchronized Transfer attempt(int teller, int source, int target, int amount) {
    attempted.add(new Transfer(attempted.size(), teller, source, target, amount));
    return attempted.getLast();
  }

  synchronized void acknowledge(Transfer transfer) {
    committed.set(index(transfer));
    acknowledgedCount++;
  }

  synchronized void refuse(Transfer transfer) {
    if (committed.get(index(transfer))) {
      throw new Violation("an audit saw " + transfer + ", which then did not commit");
    }
    refused.set(index(transfer));
  }

  /// The transfers that a snapshot taken after this call must show.
  synchronized BitSet due() {
    return (BitSet) committed.clone();
  }

  synchronized void audit(Books books, BitSet due) {
    BitSet seen = identify(books.transfers());
    var lost = (BitSet) due.clone();
    lost.andNot(seen);
    if (!lost.isEmpty()) {
      throw new Violation(
          "lost %d committed transfers, first %s"
              .formatted(lost.cardinality(), attempted.get(lost.nextSetBit(0))));
    }
    checkBalances(books);
    committed.or(seen);
    auditCount++;
  }

  synchronized Totals totals() {
    int refusedCount = refused.cardinality();
    return new Totals(
        acknowledgedCount,
        refusedCount,
        attempted.size() - acknowledgedCount - refusedCount,
        committed.cardinality() - acknowledgedCount,
        auditCount);
  }

  private BitSet identify(List<Transfer> transfers) {
    var seen = new BitSet();
    for (Transfer transfer : transfers) {
      long id = transfer.id();
      if (id < 0 || id >= attempted.size() || !attempted.get(index(transfer)).equals(transfer)) {
        throw new Violation("read " + transfer + ", which nobody wrote");
      } else if (refused.get(index(transfer))) {
        throw new Violation("read " + transfer + ", which did not commit");
      } else if (seen.get(index(transfer))) {
        throw new Violation("read " + transfer + " twice");
      }
      seen.set(index(transfer));
    }
    return seen;
  }

  /// Accounts and tellers must be what the transfers of the same snapshot make them.
  private void checkBalances(Books books) {
    long[] gained = new long[bank.accounts()];
    long[] booked = new long[bank.tellers()];
    for (Transfer transfer : books.transfers()) {
      gained[transfer.source()] -= transfer.amount();
      gained[transfer.target()] += transfer.amount();
      booked[transfer.teller()]++;
    }
    checkRows(
        books.accounts(),
        gained.length,
        id -> new Books.Account(id, Bank.OPENING_BALANCE + gained[id]));
    checkRows(books.tellers(), booked.length, id -> new Books.Booked(id, booked[id]));
  }

  private static <T> void checkRows(List<T> rows, int count, IntFunction<T> expectedRow) {
    var read = LinkedHashMultiset.create(rows);
    var expected =
        LinkedHashMultiset.create(IntStream.range(0, count).mapToObj(expectedRow).toList());
    if (!read.equals(expected)) {
      throw new Violation(
          "torn read: got %s where the transfers imply %s"
              .formatted(
                  Multisets.difference(read, expected), Multisets.difference(expected, read)));
    }
  }

  private static int index(Transfer transfer) {
    return Math.toIntExact(transfer.id());
  }
}
