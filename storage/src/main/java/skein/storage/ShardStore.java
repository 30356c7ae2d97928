package skein.storage;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.plan.IndexSearch;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;

/// The rows of one shard, in one directory. Any thread may call; interrupts are ignored. Every
/// failure is a [SqlError]. After a failed fsync, or any failure to write the log, the shard is
/// stopped, and all calls that read or change rows fail until it is opened again.
///
/// A transaction is named by a string that the caller never reuses. It goes through [#begin], any
/// number of [#writer]s, [#prepare], and [#commit] or [#abort].
public interface ShardStore extends AutoCloseable {
  int MAX_SHARD = (int) (Long.MAX_VALUE >>> Column.ROW_ID_SHARD_SHIFT);

  /// Opens the shard in `directory`, making it if it is new, recovers it, and starts its background
  /// work. The caller makes sure that no other process has the directory open.
  ///
  /// @param shard the top bits of the row ids that it gives out, from 0 to [#MAX_SHARD]
  static ShardStore open(Path directory, int shard, StorageContext context) {
    return open(directory, context);
  }

  static ShardStore open(Path directory, StorageContext context) {
    var shard = new Shard(directory, context, Thresholds.DEFAULT);
    shard.maintenance().start();
    return shard;
  }

  /// Finds the transaction if it has begun already. Writes nothing to disk.
  @CanIgnoreReturnValue
  ShardTransaction begin(String transaction);

  /// The first of `count` consecutive row ids, above all that were given out before.
  default long reserveRowIds(int count) {
    throw SqlError.unsupported("a row id");
  }

  /// Returns once all outcomes so far are durable.
  default void sync() {}

  /// The rows of a table; none if it is unknown. Its row groups also hold [Column#ROW_ID] and
  /// [Column#TABLE_ID].
  ///
  /// @param search lets the read leave out rows; null for all
  default TableRead read(long tableId, Visibility visibility, @Nullable IndexSearch search) {
    return read(tableId, visibility.snapshot(), visibility.isCommitted());
  }

  /// The row locks of the transactions that have no outcome yet.
  default List<HeldRows> heldRows() {
    return List.of();
  }

  /// Flushes the table's stash, merges its small parts, and removes from its hot parts the rows
  /// that were deleted up to the floor.
  ///
  /// @param full whether to write all hot parts anew, as `table` now says
  default void vacuum(Table table, boolean full, Cancellation cancellation) {
    throw SqlError.unsupported("VACUUM");
  }

  /// Sorts all hot rows of the table by the given columns.
  default void cluster(Table table, List<Integer> columnIds, Cancellation cancellation) {
    throw SqlError.unsupported("CLUSTER");
  }

  /// Lets the shard drop the indexes and columns of a table that nobody needs.
  ///
  /// @param definitions all that a snapshot may still name of one table
  default void retain(List<Table> definitions) {}

  /// A writer for one worker. Fails with 40001 if the transaction is unknown or already prepared.
  ShardWriter writer(String transaction, MemoryAccount memory);

  /// Makes the transaction's rows durable, once all its writers have finished. May be repeated.
  /// Fails with 40001 if the transaction is unknown, as it is after a restart.
  void prepare(String transaction);

  /// Durably shows a prepared transaction's rows to snapshots from `timestamp` on. Does nothing if
  /// the transaction is unknown, so it may be repeated.
  void commit(String transaction, long timestamp);

  /// Discards a transaction, prepared or not; its writers may still be running, and then fail. Does
  /// nothing if the transaction is unknown.
  void abort(String transaction);

  /// The transactions that are prepared and have no outcome yet, also from before a restart.
  List<String> inDoubt();

  /// The highest commit timestamp that this shard has logged, or 0.
  long highestTimestamp();

  /// The rows of a table that were committed at or before `snapshot`; none if the table is unknown.
  ///
  /// @param isCommitted asked, with no lock held, whether a prepared transaction that wrote to the
  ///   table was committed at or before `snapshot`
  TableRead read(long tableId, long snapshot, Predicate<String> isCommitted);

  /// The tables that hold committed rows, by id.
  List<TableInfo> tables();

  /// Describes the table's committed rows, cold ones included.
  TableStatistics statistics(long tableId);

  /// Durably removes a table's committed rows; call it once no snapshot can name the table. Reads
  /// that are open keep their files.
  void dropTable(long tableId);

  /// Promises that no later read has a snapshot below `timestamp`, so that merges may forget in
  /// which order older rows were committed. A read that would need to know fails with 40001.
  void advanceFloor(long timestamp);

  /// Starts moving a table's parts between tiers, after turning its stash into a part and merging
  /// its small parts. Waits for any other rewrite of the table; readers and writers never wait.
  TableRewrite rewrite(Table table);

  /// Calls `delete` with the location of each cold object that nothing needs any more: those of
  /// failed uploads, and of replaced or dropped parts that no read pins. A location is offered
  /// until `delete` has returned normally for it; the object may not exist.
  void collectColdObjects(Consumer<String> delete);

  /// The failure that stopped the shard, or null.
  @Nullable SqlError failure();

  @Override
  void close();
}
