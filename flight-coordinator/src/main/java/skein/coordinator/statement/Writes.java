package skein.coordinator.statement;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSource;
import skein.engine.vector.Batch;
import skein.segment.dispatch.Transaction;

/// Runs plans that store rows, all in one transaction. Closing it without a commit discards them.
final class Writes implements AutoCloseable {
  private final Scope scope;
  private final Transaction transaction;
  private final AtomicLong rowCount = new AtomicLong();

  Writes(Scope scope) {
    this.scope = scope;
    this.transaction = scope.dispatcher().begin();
  }

  /// @param upload the client's rows, if the plan reads any
  List<SliceMetrics> run(QueryPlan plan, boolean measured, @Nullable BatchSource upload) {
    return transaction.run(
        scope.execution(plan, measured, upload), transaction.nextCommand(), () -> this::count);
  }

  private boolean count(Batch counts) {
    for (int row = 0; row < counts.rowCount(); row++) {
      Datum count = counts.column(0).get(row);
      rowCount.addAndGet(count == null ? 0 : count.asLong());
    }
    return true;
  }

  /// Returns the number of rows written.
  long commit() {
    scope.cancellation().check();
    transaction.commit();
    return committed();
  }

  /// Commits the rows together with the new table that holds them.
  long commitCreating(Table table) {
    scope.cancellation().check();
    transaction.commit(latest -> Definitions.creating(table, latest));
    return committed();
  }

  private long committed() {
    scope
        .services()
        .statistics()
        .written(transaction.writtenRows().keySet(), rowCount.get(), scope.snapshot()::statistics);
    return rowCount.get();
  }

  @Override
  public void close() {
    transaction.close();
  }
}
