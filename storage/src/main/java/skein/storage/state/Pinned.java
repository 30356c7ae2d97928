package skein.storage.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.storage.part.Part;

/// A table as it was at one instant, whose files stay on disk until this is closed.
public final class Pinned implements AutoCloseable {
  /// The rows that a transaction without an outcome has written to the table.
  public record InDoubt(String transaction, NewRows rows) {}

  private final TableState committed;
  private final List<InDoubt> inDoubt = new ArrayList<>();
  private final Map<Long, Part> pins = new HashMap<>();

  private Pinned(ShardState state, long tableId) {
    committed = state.table(tableId);
    committed.parts().forEach(part -> pin(part.rows()));
    state.prepared().forEach((transaction, written) -> addInDoubt(transaction, written, tableId));
  }

  public static Pinned of(Ledger ledger, long tableId) {
    return ledger.read(state -> new Pinned(state, tableId));
  }

  public TableState committed() {
    return committed;
  }

  public List<InDoubt> inDoubt() {
    return inDoubt;
  }

  /// Lets go of one part early.
  public synchronized void release(long partId) {
    Part part = pins.remove(partId);
    if (part != null) {
      part.release();
    }
  }

  @Override
  public synchronized void close() {
    pins.values().forEach(Part::release);
    pins.clear();
  }

  private void addInDoubt(String transaction, List<NewRows> written, long tableId) {
    for (NewRows rows : written) {
      if (rows.tableId() == tableId) {
        inDoubt.add(new InDoubt(transaction, rows));
        rows.parts().forEach(this::pin);
      }
    }
  }

  private void pin(Part part) {
    part.pin();
    pins.put(part.id(), part);
  }
}
