package skein.storage;

import java.util.List;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;

/// What one transaction does in one shard, until it is prepared. Any thread may call. Once it is
/// prepared or has ended, every call fails with 40001.
///
/// Its statements have rising command numbers, from 0 up, and a command writes only when the writes
/// of earlier ones are over.
public interface ShardTransaction {
  /// Starts to add rows to `table`, which has no partitions.
  Insertion insert(Table table, int command);

  /// Locks or deletes rows that the command's snapshot shows, one after the other.
  ///
  /// @param outcomes gets what became of each of the first `count` of `rowIds`
  /// @throws SqlError [SqlState#WRITE_CONFLICT] if a row has been changed or deleted since; 55P03
  ///   if one is held and the claim does not wait. Some rows may have been won by then
  void claim(RowClaim claim, long[] rowIds, int count, RowClaim.Outcome[] outcomes);

  /// Builds those of the table's indexes that its parts lack. For each unique one it checks the
  /// latest rows and this transaction's, so other writers of the table must be locked out.
  ///
  /// @throws SqlError 23505 if two rows have the same unique key
  void buildIndexes(Table table, List<Index> indexes, Cancellation cancellation);

  /// Undoes the rows, deletes and locks of `command` and all later ones, whose numbers may then be
  /// used again. Writers of theirs that are still running fail.
  void rollbackTo(int command);
}
