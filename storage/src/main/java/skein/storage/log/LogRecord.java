package skein.storage.log;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.storage.part.PartFile;
import skein.storage.stash.StashedRows;

/// One change to a shard. The names of these records and their components are the stored format.
public sealed interface LogRecord {
  /// What a transaction does to one table.
  ///
  /// @param deleted a set of row ids
  record Change(
      long tableId, List<PartFile> parts, @Nullable StashedRows stashed, byte[] deleted) {}

  /// @param timestamp from when on all its rows are visible
  record CommittedPart(PartFile file, long timestamp) {}

  /// Opens a checkpoint with what outlives the rows it came from.
  record Counters(long lastId, long nextRowId, long highestTimestamp, long floor)
      implements LogRecord {}

  /// All that is committed of one table, in a checkpoint.
  ///
  /// @param deletes marks by commit timestamp
  record Contents(long tableId, List<CommittedPart> parts, List<StashedRows> stash, byte[] deletes)
      implements LogRecord {}

  record Prepare(String transaction, long nextRowId, List<Change> changes) implements LogRecord {}

  record Commit(String transaction, long timestamp) implements LogRecord {}

  record Abort(String transaction) implements LogRecord {}

  /// Swaps committed rows for the same rows in new parts.
  ///
  /// @param removedStashRows how many of the oldest stashed rows go
  /// @param purged the ids of the deleted rows that the new parts leave out
  /// @param floor the oldest snapshot that the new parts serve
  record Replace(
      long tableId,
      List<Long> removedParts,
      long removedStashRows,
      List<CommittedPart> added,
      byte[] purged,
      long floor)
      implements LogRecord {}

  record DropTable(long tableId) implements LogRecord {}

  /// A cold object may exist that no part names.
  record StrayObject(String location) implements LogRecord {}

  record ObjectDeleted(String location) implements LogRecord {}
}
