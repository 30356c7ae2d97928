package skein.integration.bench.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/// The crash test is only worth what its checks catch.
class LedgerTest {
  private final Bank bank = new Bank(2, 1);
  private final Ledger ledger = new Ledger(bank);
  private final Transfer transfer = ledger.attempt(0, 0, 1, 30);
  private final Books without = books(1000, 1000, 0);
  private final Books with = books(970, 1030, 1, transfer);

  @Test
  void aTransferInDoubtMayShowButMustThenStay() {
    audit(without);
    audit(with);

    assertThatThrownBy(() -> audit(without)).hasMessageContaining("lost 1");
    assertThat(ledger.totals()).isEqualTo(new Ledger.Totals(0, 0, 1, 1, 2));
  }

  @Test
  void anAcknowledgedTransferMustShowInLaterSnapshotsOnly() {
    BitSet earlier = ledger.due();
    ledger.acknowledge(transfer);
    ledger.audit(without, earlier);

    assertThatThrownBy(() -> audit(without)).hasMessageContaining("lost 1");
  }

  @Test
  void aRefusedTransferMustNeverShow() {
    ledger.refuse(transfer);

    assertThatThrownBy(() -> audit(with)).hasMessageContaining("did not commit");
  }

  @Test
  void aDirtyReadIsFoundWhenItsTransferRollsBack() {
    audit(with);

    assertThatThrownBy(() -> ledger.refuse(transfer)).hasMessageContaining("did not commit");
  }

  @Test
  void anyPartOfATransferWithoutTheRestIsTorn() {
    for (Books torn :
        List.of(
            books(970, 1000, 1, transfer),
            books(970, 1030, 0, transfer),
            books(1000, 1000, 1, transfer),
            books(970, 1030, 0))) {
      assertThatThrownBy(() -> audit(torn)).hasMessageContaining("torn read");
    }
  }

  @Test
  void repeatedAndAlteredRowsAreFound() {
    var twoVersions = new ArrayList<>(with.accounts());
    twoVersions.add(with.accounts().getFirst());

    assertThatThrownBy(() -> audit(new Books(twoVersions, with.transfers(), with.tellers())))
        .hasMessageContaining("torn read");
    assertThatThrownBy(() -> audit(books(940, 1060, 2, transfer, transfer)))
        .hasMessageContaining("twice");
    assertThatThrownBy(() -> audit(books(969, 1031, 1, new Transfer(0, 0, 0, 1, 31))))
        .hasMessageContaining("nobody wrote");
  }

  private void audit(Books books) {
    ledger.audit(books, ledger.due());
  }

  private static Books books(long first, long second, long booked, Transfer... transfers) {
    return new Books(
        List.of(new Books.Account(0, first), new Books.Account(1, second)),
        List.of(transfers),
        List.of(new Books.Booked(0, booked)));
  }
}
