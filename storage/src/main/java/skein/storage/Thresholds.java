package skein.storage;

import skein.engine.block.RowGroup;
import skein.storage.state.TableState;

/// When rows are stashed, and when a shard tidies up.
///
/// @param insertionStashBytes the largest insertion that is stashed
/// @param transactionStashBytes how much of one transaction is stashed
/// @param tableStashRows a table's stash is flushed at this many rows
/// @param tableStashBytes or at this size
/// @param shardStashBytes from half of this on the largest stash is flushed; past it, small writes
///   make parts of their own, so that they slow down but are never refused
/// @param logBytes the least growth of the log between two checkpoints
record Thresholds(
    long insertionStashBytes,
    long transactionStashBytes,
    int tableStashRows,
    long tableStashBytes,
    long shardStashBytes,
    long logBytes) {
  static final Thresholds DEFAULT =
      new Thresholds(512 << 10, 4 << 20, RowGroup.MAX_ROWS, 8 << 20, 32 << 20, 16 << 20);

  boolean isStashFull(TableState table) {
    return table.stashRows() >= tableStashRows || table.stashBytes() >= tableStashBytes;
  }
}
