package skein.storage;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.plan.IndexSearch;
import skein.engine.pipeline.Cancellation;

/// The rows of one shard, in one directory. Any thread may call; interrupts are ignored. Every
/// failure is a [SqlError]. After a failed fsync, or any failure to write the log, the shard is
/// stopped, and all calls that read or change rows fail until it is opened again.
///
/// A transaction is named by a string that the caller never reuses. It goes through [#begin], any
/// number of commands, [#prepare], and [#commit] or [#abort].
public interface ShardStore extends AutoCloseable {
  int MAX_SHARD = (int) (Long.MAX_VALUE >>> Column.ROW_ID_SHARD_SHIFT);

  /// Opens the shard in `directory`, making it if it is new, recovers it, and starts its background
  /// work. The caller makes sure that no other process has the directory open.
  ///
  /// @param shard the top bits of the row ids that it gives out, from 0 to [#MAX_SHARD]
  static ShardStore open(Path directory, int shard, StorageContext context) {
    var opened = new Shard(directory, shard, context, Thresholds.DEFAULT);
    opened.maintenance().start();
    return opened;
  }

  /// Finds the transaction if it has begun already. Writes nothing to disk.
  @CanIgnoreReturnValue
  ShardTransaction begin(String transaction);

  /// The first of `count` consecutive row ids, above all that were given out before.
  long reserveRowIds(int count);

  /// Makes the transaction's rows and deletes durable, once all its insertions are complete; one
  /// that has none logs nothing. Its locks stay. May be repeated. Fails with 40001 if the
  /// transaction is unknown, as it is after a restart.
  void prepare(String transaction);

  /// Shows a prepared transaction's writes to snapshots from `timestamp` on, and ends its locks. A
  /// crash before the next [#sync] may put it in doubt again. Does nothing if the transaction is
  /// unknown, so it may be repeated.
  void commit(String transaction, long timestamp);

  /// Discards a transaction, prepared or not; its writers may still be running, and then fail. In
  /// all else it is like [#commit].
  void abort(String transaction);

  /// Returns once all outcomes so far are durable.
  void sync();

  /// Starts the log anew from what the shard holds now, as it does by itself when the log is long.
  void checkpoint();

  /// The transactions that have logged writes and no outcome yet, also from before a restart.
  List<String> inDoubt();

  /// The row locks of the transactions that have no outcome yet.
  List<HeldRows> heldRows();

  /// The highest commit timestamp that this shard has logged, or 0.
  long highestTimestamp();

  /// The rows of a table; none if it is unknown. Its row groups also hold [Column#ROW_ID] and
  /// [Column#TABLE_ID]. Fails with 72000 for a snapshot below the floor.
  ///
  /// @param search lets the read leave out rows; null for all
  TableRead read(long tableId, Visibility visibility, @Nullable IndexSearch search);

  /// The tables that hold committed rows, by id.
  List<TableInfo> tables();

  /// Describes the table's committed rows, cold ones included.
  TableStatistics statistics(long tableId);

  /// Durably removes a table's committed rows; call it once no snapshot can name the table. Reads
  /// that are open keep their files.
  void dropTable(long tableId);

  /// Promises that no later read has a snapshot below `timestamp`. Rows that were deleted up to
  /// then are dead, and every rewrite leaves them out.
  void advanceFloor(long timestamp);

  /// Lets the shard drop the indexes and columns of a table that nobody needs.
  ///
  /// @param definitions all that a snapshot may still name of one table, the newest last
  void retain(List<Table> definitions);

  /// Flushes the table's stash, merges its small parts, and removes the dead rows of its hot parts.
  /// Like every rewrite, it waits for any other of the table; readers and writers never wait.
  ///
  /// @param full whether to write all hot parts anew, as `table` now says
  void vacuum(Table table, boolean full, Cancellation cancellation);

  /// Sorts all hot rows of the table by the given columns.
  void cluster(Table table, List<Integer> columnIds, Cancellation cancellation);

  /// The parts, hot or cold, that have dead rows, and those at least `share` of all.
  List<PartInfo> wastefulParts(long tableId, double share);

  /// Starts moving a table's parts between tiers, after turning its stash into a part and merging
  /// its small parts.
  TableRewrite rewrite(Table table, Cancellation cancellation);

  /// Calls `delete` with the location of each cold object that nothing needs any more: those of
  /// failed uploads, and of replaced or dropped parts that no read pins. A location is offered
  /// until `delete` has returned normally for it; the object may not exist.
  void collectColdObjects(Consumer<String> delete);

  /// The failure that stopped the shard, or null.
  @Nullable SqlError failure();

  @Override
  void close();
}
