package skein.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode.Claim;
import skein.storage.rowid.RowIdSet;
import skein.storage.state.Pending;
import skein.storage.state.ShardState;

/// One call of [ShardTransaction#claim]. There is no table of locks: a row is held if it is in the
/// draft of another transaction, so a lock costs a bit and ends with its draft.
final class RowClaims {
  /// Some rows that another transaction holds.
  record Holder(String transaction, RowIdSet rows, CompletableFuture<?> nextRelease) {}

  private final RowClaim claim;
  private final long[] rowIds;
  private final int count;
  private final RowClaim.Outcome[] outcomes;
  private int next;

  RowClaims(RowClaim claim, long[] rowIds, int count, RowClaim.Outcome[] outcomes) {
    this.claim = claim;
    this.rowIds = rowIds;
    this.count = count;
    this.outcomes = outcomes;
  }

  static SqlError writeConflict() {
    return SqlError.of(
        SqlState.WRITE_CONFLICT, "could not serialize access due to concurrent update");
  }

  /// Goes on up to the first row that has to be waited for. Call it inside [Ledger#read].
  ///
  /// @return who holds that row; empty when all rows are done
  Optional<Holder> advance(ShardState state, Pending own) {
    long tableId = claim.table().id();
    RowIdSet gone = state.table(tableId).deletes().all();
    RowIdSet ownDeleted = own.draft(tableId).deleted().all();
    RowIdSet ownAlready = own.draft(tableId).claimed(claim.mode()).all();
    List<Holder> holders = holders(state, own);
    var won = new RowIdSet.Builder();
    Holder blocker = null;
    for (; next < count; next++) {
      long id = rowIds[next];
      if (gone.contains(id)) {
        throw writeConflict();
      }
      Holder holder = holderOf(id, holders);
      if (ownDeleted.contains(id)) {
        outcomes[next] = RowClaim.Outcome.REPEATED;
      } else if (holder == null) {
        boolean isRepeat =
            !ownAlready.contains(id) && !won.add(id) && claim.mode() == Claim.Mode.DELETE;
        outcomes[next] = isRepeat ? RowClaim.Outcome.REPEATED : RowClaim.Outcome.WON;
      } else if (claim.waiting() == Claim.Waiting.SKIP_LOCKED) {
        outcomes[next] = RowClaim.Outcome.SKIPPED;
      } else if (claim.waiting() == Claim.Waiting.NOWAIT) {
        throw SqlError.of(
            SqlState.LOCK_NOT_AVAILABLE,
            "could not obtain lock on row in relation \"%s\"",
            claim.table().name().name());
      } else {
        blocker = holder;
        break;
      }
    }
    own.edit(tableId, draft -> draft.plus(claim.mode(), won.build(), claim.command()));
    return Optional.ofNullable(blocker);
  }

  private List<Holder> holders(ShardState state, Pending own) {
    var holders = new ArrayList<Holder>();
    for (Pending other : state.pending()) {
      for (Claim.Mode held : Claim.Mode.values()) {
        RowIdSet rows = other.draft(claim.table().id()).claimed(held).all();
        boolean isShared = held == Claim.Mode.SHARE && claim.mode() == Claim.Mode.SHARE;
        if (other != own && !isShared && !rows.isEmpty()) {
          holders.add(new Holder(other.name(), rows, other.nextRelease()));
        }
      }
    }
    return holders;
  }

  private static @Nullable Holder holderOf(long id, List<Holder> holders) {
    for (Holder holder : holders) {
      if (holder.rows().contains(id)) {
        return holder;
      }
    }
    return null;
  }
}
