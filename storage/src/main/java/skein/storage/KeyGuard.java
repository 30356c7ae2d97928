package skein.storage;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.storage.index.IndexKey;
import skein.storage.part.StoredRows;
import skein.storage.state.Ledger;
import skein.storage.state.Pinned;
import skein.storage.state.Pinned.Uncommitted;

/// Checks the unique keys of one insertion, waiting for the transactions on which the answer
/// depends.
///
/// It shows its rows to other checks in the same instant as it looks at theirs, so of two
/// insertions of a key exactly the later sees the other. While it waits it takes them back, so that
/// the holder is free to write that key again.
record KeyGuard(
    Transaction transaction,
    Ledger ledger,
    Table table,
    long snapshot,
    List<List<Integer>> arbiters) {
  /// Leaves `fresh` as the draft's [Draft#checking] rows.
  ///
  /// @param checkOpen throws if the insertion was rolled back
  void check(
      List<StoredRows> fresh,
      Runnable checkOpen,
      LockWait.Waiter waiter,
      Cancellation cancellation) {
    // Arbiters come first: a row that clashes on one is not inserted, whatever its other keys.
    List<Index> unique =
        table.indexes().stream()
            .filter(Index::isUnique)
            .sorted(Comparator.comparing(index -> !isArbiter(index)))
            .toList();
    while (!unique.isEmpty()) {
      Uncommitted holder;
      try (Pinned latest = showAndPin(fresh, checkOpen)) {
        holder = firstHolder(new Clashes(latest, transaction.name(), fresh), unique, cancellation);
      }
      if (holder == null) {
        return;
      }
      transaction.withdrawKeys(table.id());
      transaction.await(holder.transaction(), holder.nextRelease(), table.id(), checkOpen, waiter);
    }
  }

  private Pinned showAndPin(List<StoredRows> fresh, Runnable checkOpen) {
    return ledger.read(
        state -> {
          checkOpen.run();
          var latest = new Pinned(state, table.id(), _ -> true);
          transaction.pending().edit(table.id(), draft -> draft.withChecking(fresh));
          return latest;
        });
  }

  private @Nullable Uncommitted firstHolder(
      Clashes clashes, List<Index> unique, Cancellation cancellation) {
    for (Index index : unique) {
      IndexKey key = IndexKey.of(table, index);
      Uncommitted holder =
          clashes.ofFreshRows(key, cancellation, duplicate -> refusal(index, key, duplicate));
      if (holder != null) {
        return holder;
      }
    }
    return null;
  }

  private SqlError refusal(Index index, IndexKey key, Clashes.Duplicate duplicate) {
    if (duplicate.committedAt() > snapshot && isArbiter(index)) {
      return RowClaims.writeConflict();
    }
    return SqlError.of(
            SqlState.UNIQUE_VIOLATION,
            "duplicate key value violates unique constraint \"%s\"",
            index.name())
        .context("%s already exists.", duplicate.describe(key));
  }

  private boolean isArbiter(Index index) {
    return arbiters.stream()
        .anyMatch(columnIds -> Set.copyOf(columnIds).equals(Set.copyOf(index.columnIds())));
  }
}
