package skein.storage.state;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import skein.storage.part.Part;
import skein.storage.part.StoredRows;

/// A table as it was at one instant, whose files stay on disk until this is closed.
public final class Pinned implements AutoCloseable {
  /// What a transaction without an outcome had done to the table.
  public record Uncommitted(String transaction, Draft draft, CompletableFuture<?> nextRelease) {}

  private final TableState committed;
  private final long floor;
  private final List<Uncommitted> uncommitted = new ArrayList<>();
  private final List<Part> pins = new ArrayList<>();

  /// Call it inside [Ledger#read].
  ///
  /// @param isWanted chooses among the transactions without an outcome
  public Pinned(ShardState state, long tableId, Predicate<Pending> isWanted) {
    committed = state.table(tableId);
    floor = state.floor();
    committed.parts().forEach(part -> pin(part.rows()));
    for (Pending pending : state.pending()) {
      Draft draft = isWanted.test(pending) ? pending.drafts().get(tableId) : null;
      if (draft != null) {
        uncommitted.add(new Uncommitted(pending.name(), draft, pending.nextRelease()));
        draft.parts().forEach(this::pin);
        draft.checking().forEach(this::pin);
      }
    }
  }

  /// Only the committed rows.
  public static Pinned of(Ledger ledger, long tableId) {
    return ledger.read(state -> new Pinned(state, tableId, _ -> false));
  }

  public TableState committed() {
    return committed;
  }

  /// The oldest snapshot that these rows serve.
  public long floor() {
    return floor;
  }

  public List<Uncommitted> uncommitted() {
    return uncommitted;
  }

  /// The committed parts, and those of the chosen transactions.
  public synchronized List<Part> parts() {
    return List.copyOf(pins);
  }

  /// Lets go of one part early.
  public synchronized void release(Part part) {
    if (pins.remove(part)) {
      part.release();
    }
  }

  @Override
  public synchronized void close() {
    pins.forEach(Part::release);
    pins.clear();
  }

  private void pin(StoredRows rows) {
    if (rows instanceof Part part) {
      part.pin();
      pins.add(part);
    }
  }
}
