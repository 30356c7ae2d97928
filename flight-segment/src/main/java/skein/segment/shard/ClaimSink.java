package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.engine.fragment.WriteSink;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.storage.LockWait;
import skein.storage.RowClaim;

/// Locks or deletes the rows that its input names, in their order, and passes on those it has won.
final class ClaimSink implements WriteSink {
  private final PlanNode.Claim claim;
  private final Shards shards;
  private final WriteScope scope;
  private final BatchSink downstream;
  private final @Nullable BatchSink copies;
  private final LockWait.Waiter waiter;
  private final boolean deletes;
  private final Map<Long, Table> tables = new HashMap<>();

  /// Under a limit the workers take turns, so that they win no row too many.
  private final Lock turn = new ReentrantLock();

  private final AtomicLong remaining;

  /// @param copies takes the ids of each deleted row and of its table, if other segments hold the
  ///   table too
  ClaimSink(
      PlanNode.Claim claim,
      Shards shards,
      WriteScope scope,
      QueryContext context,
      BatchSink downstream,
      @Nullable BatchSink copies) {
    this.claim = claim;
    this.shards = shards;
    this.scope = scope;
    this.downstream = downstream;
    this.copies = copies;
    this.waiter = scope.waiter(context.cancellation());
    this.deletes = claim.mode() == PlanNode.Claim.Mode.DELETE;
    this.remaining = new AtomicLong(claim.limit() == null ? Long.MAX_VALUE : claim.limit());
    claim.family().forEach(table -> tables.put(table.id(), table));
  }

  @Override
  public Writer open() {
    return new Claimer();
  }

  private static long shardOf(long rowId) {
    return rowId >>> Column.ROW_ID_SHARD_SHIFT;
  }

  private final class Claimer implements Writer {
    private final Follower next = new Follower(downstream);
    private final @Nullable Follower replicas = copies == null ? null : new Follower(copies);
    private final BatchBuffer buffer = new BatchBuffer();
    private long[] runIds = new long[0];
    private RowClaim.Outcome[] outcomes = new RowClaim.Outcome[0];
    private int[] passed = new int[0];
    private int passedCount;

    @Override
    public boolean accept(Batch batch) {
      if (passed.length < batch.rowCount()) {
        passed = new int[batch.rowCount()];
        runIds = new long[batch.rowCount()];
        outcomes = new RowClaim.Outcome[batch.rowCount()];
      }
      passedCount = 0;
      if (claim.limit() == null) {
        claimAll(batch);
      } else {
        claimInTurn(batch);
      }
      Batch won =
          passedCount == batch.rowCount()
              ? batch
              : buffer.pick(batch, Rows.of(passed, passedCount));
      if (replicas != null) {
        replicas.pass(won.select(List.of(claim.rowId(), claim.tableId())));
      }
      next.pass(won);
      return remaining.get() > 0 && (deletes || next.wantsRows());
    }

    private void claimInTurn(Batch batch) {
      turn.lock();
      try {
        claimAll(batch);
      } finally {
        turn.unlock();
      }
    }

    /// Claims each run of rows that are of one table and shard with one call.
    private void claimAll(Batch batch) {
      var rowIds = (FixedVector) batch.column(claim.rowId());
      long[] ids = rowIds.values();
      long[] tableIds = ((FixedVector) batch.column(claim.tableId())).values();
      int start = 0;
      while (start < batch.rowCount() && remaining.get() > 0) {
        int end = start + 1;
        if (rowIds.isNull(start)) {
          passed[passedCount++] = start;
        } else {
          long most = Math.min(batch.rowCount() - start, remaining.get());
          while (end - start < most
              && !rowIds.isNull(end)
              && tableIds[end] == tableIds[start]
              && shardOf(ids[end]) == shardOf(ids[start])) {
            end++;
          }
          System.arraycopy(ids, start, runIds, 0, end - start);
          claimRun(requireNonNull(tables.get(tableIds[start])), start, end - start);
        }
        start = end;
      }
    }

    private void claimRun(Table leaf, int firstRow, int count) {
      var terms = new RowClaim(leaf, scope.command(), claim.mode(), claim.waiting(), waiter);
      scope.in(shards.owning(shardOf(runIds[0]))).claim(terms, runIds, count, outcomes);
      int before = passedCount;
      for (int index = 0; index < count; index++) {
        if (outcomes[index] == RowClaim.Outcome.WON) {
          passed[passedCount++] = firstRow + index;
        } else if (outcomes[index] == RowClaim.Outcome.REPEATED && claim.refusesRepeats()) {
          throw SqlError.of(
                  SqlState.CARDINALITY_VIOLATION, "command cannot affect row a second time")
              .hint("Ensure that not more than one source row matches any one target row.");
        }
      }
      int wonCount = passedCount - before;
      if (claim.limit() != null) {
        remaining.addAndGet(-wonCount);
      }
      if (deletes && wonCount > 0) {
        scope.wrote(leaf, wonCount);
      }
    }

    @Override
    public void finish() {
      if (replicas != null) {
        replicas.finish();
      }
      next.finish();
    }
  }
}
