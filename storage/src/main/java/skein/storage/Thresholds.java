package skein.storage;

/// When rows are stashed, and when a shard tidies up.
///
/// @param chunkBytes the largest write to one table that is stashed
/// @param transactionStashBytes how much of one transaction is stashed
/// @param tableStashChunks a table's stash is flushed at this many writes
/// @param tableStashBytes or at this size
/// @param shardStashBytes from half of this on the largest stash is flushed; past it, small writes
///   make parts of their own, so that they slow down but are never refused
/// @param logBytes the least growth of the log between two checkpoints
record Thresholds(
    long chunkBytes,
    long transactionStashBytes,
    int tableStashChunks,
    long tableStashBytes,
    long shardStashBytes,
    long logBytes) {
  static final Thresholds DEFAULT =
      new Thresholds(512 << 10, 4 << 20, 1024, 4 << 20, 16 << 20, 16 << 20);
}
