package skein.storage.log;

import java.util.List;
import skein.storage.part.PartFile;
import skein.storage.stash.StashedRows;

/// One change to a shard. The names of these records and their components are the stored format.
public sealed interface LogRecord {
  /// New rows of one table.
  record Addition(long tableId, List<PartFile> parts, List<StashedRows> stashed) {}

  /// Opens a checkpoint with what outlives the rows it came from.
  record Counters(long lastId, long highestTimestamp) implements LogRecord {}

  record Prepare(String transaction, List<Addition> additions) implements LogRecord {}

  record Commit(String transaction, long timestamp) implements LogRecord {}

  record Abort(String transaction) implements LogRecord {}

  /// Swaps committed rows for the same rows in another form. In a checkpoint it only adds.
  ///
  /// @param removed ids of parts and of stashed rows
  /// @param timestamp from when on all the added rows are visible
  record Replace(List<Long> removed, Addition added, long timestamp) implements LogRecord {}

  record DropTable(long tableId) implements LogRecord {}

  /// A cold object may exist that no part names.
  record StrayObject(String location) implements LogRecord {}

  record ObjectDeleted(String location) implements LogRecord {}
}
