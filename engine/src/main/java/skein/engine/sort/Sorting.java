package skein.engine.sort;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.RangeSource;
import skein.engine.spill.Allowance;
import skein.engine.spill.HeldRows;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Takes rows, and then gives them out in order. Rows that outgrow memory go to disk in sorted
/// runs.
///
/// With a limit, each worker holds only a small multiple of it, and refuses rows that sort after
/// the last one that it is sure to need.
public final class Sorting implements AutoCloseable {
  private static final int MIN_CANDIDATES = 1024;

  /// Above this limit, all rows are sorted.
  private static final long MAX_PRUNED_LIMIT = 1 << 20;

  private final List<SqlType> types;
  private final List<SortKey> keys;
  private final long limit;
  private final QueryContext context;
  private final HeldRows held;
  private final SortedRuns runs;
  private @Nullable Batch unsorted;

  public Sorting(PlanNode.Sort sort, QueryContext context) {
    this(sort, context, 1);
  }

  /// @param peers how many sorts take rows side by side, this one among them
  public Sorting(PlanNode.Sort sort, QueryContext context, int peers) {
    this.types = sort.types();
    this.keys = sort.keys();
    this.limit = Objects.requireNonNullElse(sort.limit(), Long.MAX_VALUE);
    this.context = context;
    this.held =
        new HeldRows(
            types, RowSorter.SCRATCH_BYTES_PER_ROW, context, new Allowance(context, 0, peers));
    this.runs = new SortedRuns(types, keys, context);
  }

  public BatchSink input() {
    return limit > 0 && limit <= MAX_PRUNED_LIMIT ? FirstRows::new : () -> this::keep;
  }

  private synchronized boolean keep(Batch batch) {
    if (!held.add(batch)) {
      runs.add(sortHeldRows());
      held.release();
    }
    return true;
  }

  /// All rows as they came, or null if some are on disk. [#output] can still be called afterwards.
  public @Nullable Batch unsorted() {
    if (unsorted == null && runs.isEmpty()) {
      unsorted = held.take();
    }
    return unsorted;
  }

  /// Called once, after the last writer has finished.
  public BatchSource output() {
    if (runs.isEmpty()) {
      return sortHeldRows();
    }
    runs.add(sortHeldRows());
    held.release();
    return runs.merge();
  }

  private BatchSource sortHeldRows() {
    Batch rows = unsorted == null ? held.take() : unsorted;
    int[] order = RowSorter.order(rows, types, keys, context.cancellation());
    var buffer = new BatchBuffer();
    var numbers = new VectorBuffer();
    return new RangeSource(
        (int) Math.min(limit, rows.rowCount()),
        true,
        context,
        () ->
            range ->
                buffer.pick(
                    rows,
                    Rows.of(range.pick(order, numbers.entries(range.count())), range.count())));
  }

  @Override
  public void close() {
    held.release();
    runs.close();
  }

  private final class FirstRows implements BatchSink.Writer {
    private final RowOrder order = new RowOrder(types, keys);
    private final VectorBuffer numbers = new VectorBuffer();
    private final MemoryAccount.Reservation reservation = context.memory().reservation();
    private BatchBuilder candidates = new BatchBuilder(types, 16);

    /// Exactly `limit` rows in order, once there have been enough.
    private @Nullable Batch best;

    @Override
    public boolean accept(Batch batch) {
      int[] chosen = numbers.entries(batch.rowCount());
      int count = 0;
      for (int row = 0; row < batch.rowCount(); row++) {
        if (best == null || order.compare(batch, row, best, best.rowCount() - 1) < 0) {
          chosen[count++] = row;
        }
      }
      candidates.append(batch, chosen, count);
      reservation.resize(candidates.sizeBytes());
      if (candidates.rowCount() >= Math.max(MIN_CANDIDATES, 2 * limit)) {
        prune();
      }
      return true;
    }

    private void prune() {
      Batch all = candidates.build();
      candidates = new BatchBuilder(types, all.rowCount());
      candidates.append(all, RowSorter.order(all, types, keys), (int) limit);
      best = candidates.build();
    }

    @Override
    public void finish() {
      if (candidates.rowCount() > limit) {
        prune();
      }
      if (candidates.rowCount() > 0) {
        keep(candidates.build());
      }
      reservation.close();
    }
  }
}
