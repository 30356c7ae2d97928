package skein.storage;

import skein.core.plan.PlanNode.Claim;

/// The rows of one table that a transaction without an outcome has locked or deleted.
public record HeldRows(String transaction, long tableId, Claim.Mode mode, long rowCount) {}
