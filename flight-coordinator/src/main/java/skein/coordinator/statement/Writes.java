package skein.coordinator.statement;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import skein.core.catalog.QualifiedName;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSink;
import skein.sql.command.Command;

/// Runs the plans of a statement that changes or locks rows.
final class Writes {
  record Outcome(long rowsWritten, List<SliceMetrics> metrics) {}

  private Writes() {}

  static Outcome run(Scope scope, Command.Write write, boolean measured, BatchSink result) {
    return Steps.run(
        scope,
        write,
        earlier ->
            write.fields().isEmpty()
                ? counted(scope, write.plan(), measured, earlier)
                : returning(scope, write.plan(), measured, earlier, result));
  }

  /// Runs a plan that returns the number of rows that it wrote.
  static Outcome counted(
      Scope scope, QueryPlan plan, boolean measured, Map<QualifiedName, HeldRows> earlier) {
    var total = new AtomicLong();
    BatchSink.Writer adder =
        counts -> {
          for (int row = 0; row < counts.rowCount(); row++) {
            Datum count = counts.column(0).get(row);
            total.addAndGet(count == null ? 0 : count.asLong());
          }
          return true;
        };
    List<SliceMetrics> metrics = scope.run(plan, measured, earlier, () -> adder);
    return new Outcome(total.get(), metrics);
  }

  private static Outcome returning(
      Scope scope,
      QueryPlan plan,
      boolean measured,
      Map<QualifiedName, HeldRows> earlier,
      BatchSink result) {
    var total = new AtomicLong();
    BatchSink counter =
        () -> {
          BatchSink.Writer writer = result.open();
          return batch -> {
            total.addAndGet(batch.rowCount());
            return writer.accept(batch);
          };
        };
    List<SliceMetrics> metrics = scope.run(plan, measured, earlier, counter);
    return new Outcome(total.get(), metrics);
  }
}
