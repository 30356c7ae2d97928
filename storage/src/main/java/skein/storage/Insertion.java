package skein.storage;

import java.util.List;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;

/// The rows that one statement adds to one table in one shard. They count only once it is complete.
/// After any failure, roll the command back.
public interface Insertion {
  /// A writer for one worker.
  Writer writer(MemoryAccount memory);

  /// Makes the rows part of the transaction, once all writers have finished and the command's
  /// deletes from the table are done. Indexes them, and checks the table's unique keys against the
  /// latest rows; for a key that another transaction is adding or deleting it waits.
  ///
  /// @param snapshot the command's
  /// @param arbiters unique keys, each as its column ids, on which a duplicate that `snapshot` does
  ///   not show is a [SqlState#WRITE_CONFLICT]
  /// @throws SqlError 23505 for any other duplicate
  void complete(
      long snapshot,
      List<List<Integer>> arbiters,
      LockWait.Waiter waiter,
      Cancellation cancellation);

  /// As [#complete], but checks no keys: for a copy of rows that their primary checks.
  void completeCopy();

  /// Copies what it is given, and holds a bounded amount of memory. A batch starts with all the
  /// table's columns. If it has one more, that holds the rows' ids, which come from
  /// [ShardStore#reserveRowIds] of the primary during this command; all batches of an insertion
  /// have it or none.
  interface Writer {
    void write(Batch batch);

    /// Writes the rows of `batch` that the first `count` of `rows` name.
    void write(Batch batch, int[] rows, int count);

    /// Hands the rows over and returns the memory.
    void finish();
  }
}
