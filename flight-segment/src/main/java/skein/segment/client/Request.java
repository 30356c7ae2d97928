package skein.segment.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.core.value.Datum;
import skein.engine.function.SequenceValues;

/// A call to a segment, and the type of its reply. All but [Run] may be repeated.
public sealed interface Request<R extends Record> {
  Class<R> replyType();

  /// The reply that says nothing but success.
  record Done() {}

  /// A request whose reply is [Done].
  sealed interface Order extends Request<Done> {
    @Override
    default Class<Done> replyType() {
      return Done.class;
    }
  }

  /// Runs the segment's slices of a query.
  ///
  /// @param answering the slice whose rows go in the reply, or [Topology#NONE]
  /// @param command null outside a transaction
  /// @param mayWrite whether the slices may change or lock rows
  /// @param locks to take first; outside a transaction they are only waited for
  record Run(
      QuerySpec query,
      List<Slice> slices,
      int answering,
      @Nullable Command command,
      boolean mayWrite,
      List<LockRequest> locks)
      implements Request<Ran> {
    @Override
    public Class<Ran> replyType() {
      return Ran.class;
    }
  }

  /// @param writtenRows how many were inserted and deleted, by the id of their table
  record Ran(
      List<SliceMetrics> metrics,
      List<List<@Nullable Datum>> answer,
      Map<Long, Long> writtenRows,
      SequenceValues sequences) {}

  /// Takes table locks, one after the other.
  ///
  /// @param snapshot on which the plan rests that they are for
  record Lock(
      Command command,
      List<LockRequest> locks,
      long snapshot,
      LockRequest.IfHeld ifHeld,
      long timeoutMillis)
      implements Order {}

  /// Undoes the writes and locks of some commands, of which `lastCommand` is the latest there is.
  record Rollback(String transaction, int firstCommand, int lastCommand) implements Order {}

  /// Makes a transaction's rows durable.
  record Prepare(String transaction) implements Order {}

  /// @param mayStraggle whether a request of the transaction that was given up may still arrive
  record Commit(String transaction, long timestamp, boolean mayStraggle) implements Order {}

  record Abort(String transaction, boolean mayStraggle) implements Order {}

  /// Makes durable all outcomes that the segment has heard of.
  record Sync() implements Order {}

  record ListLocks() implements Request<Locks> {
    @Override
    public Class<Locks> replyType() {
      return Locks.class;
    }
  }

  record Locks(List<LockInfo> locks) {}

  record ListWaits() implements Request<Waits> {
    @Override
    public Class<Waits> replyType() {
      return Waits.class;
    }
  }

  record Waits(List<Wait> waits) {}

  /// Fails a wait that is part of a deadlock.
  record EndWait(long id, SqlError.Report reason) implements Order {}

  /// Moves the rows of tables without partitions to another tier.
  ///
  /// @param target null for the segment's own disk
  record Move(List<Table> leaves, @Nullable Tablespace target) implements Order {}

  /// Builds the indexes that stored rows lack, and checks the new unique ones.
  record BuildIndexes(Command command, Table leaf, List<Index> indexes) implements Order {}

  /// Removes dead rows from tables without partitions.
  ///
  /// @param full whether to write all their parts anew
  record Vacuum(List<Table> leaves, boolean full) implements Order {}

  /// @param columnIds empty for each table's own sort key
  record Sort(List<Table> leaves, List<Integer> columnIds) implements Order {}

  /// Starts each shard's log afresh.
  record Checkpoint() implements Order {}

  /// Removes the data of dropped tables, hot and cold.
  record Collect() implements Order {}

  record Analyze(List<Table> leaves) implements Request<Statistics> {
    @Override
    public Class<Statistics> replyType() {
      return Statistics.class;
    }
  }

  /// @param tables in the order of the request, each over all shards of the segment
  record Statistics(List<TableStatistics> tables) {}

  record ListTables() implements Request<Tables> {
    @Override
    public Class<Tables> replyType() {
      return Tables.class;
    }
  }

  record Tables(List<ShardTable> tables) {}
}
