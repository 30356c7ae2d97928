package skein.storage;

import skein.core.catalog.Table;
import skein.core.plan.PlanNode.Claim;

/// How a command locks or deletes rows of one table.
public record RowClaim(
    Table table, int command, Claim.Mode mode, Claim.Waiting waiting, LockWait.Waiter waiter) {
  public enum Outcome {
    WON,
    /// This transaction has deleted the row already.
    REPEATED,
    /// Another transaction holds the row, and the claim skips such rows.
    SKIPPED
  }
}
