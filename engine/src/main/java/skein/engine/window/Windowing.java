package skein.engine.window;

import java.io.Writer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.sort.RowOrder;
import skein.engine.sort.Sorting;
import skein.engine.stream.SplittingSink;

/// One run of a [PlanNode.Window]. Its partitions are dealt out to lanes, and each lane is sorted
/// and computed by one worker.
public final class Windowing implements BatchSink, AutoCloseable {
  private final PlanNode.Window plan;
  private final QueryContext context;
  private final List<SqlType> types;
  private final List<SortKey> partitionOrder;
  private final List<Sorting> lanes;

  public Windowing(PlanNode.Window plan, QueryContext context) {
    this.plan = plan;
    this.context = context;
    this.types = plan.input().types();
    this.partitionOrder = plan.partition().stream().map(SortKey::ascending).toList();
    var sort =
        new PlanNode.Sort(
            plan.input(),
            Stream.concat(partitionOrder.stream(), plan.order().stream()).toList(),
            null);
    this.lanes =
        Stream.generate(() -> new Sorting(sort, context))
            .limit(partitionOrder.isEmpty() ? 1 : context.workers())
            .toList();
  }

  @Override
  public Writer open() {
    return new SplittingSink(types, plan.partition(), lanes.stream().map(Sorting::input).toList())
        .open();
  }

  /// Called once, after the last writer has finished.
  ///
  /// @return false if `sink` wants no more rows
  public boolean output(BatchSink sink) {
    var wanted = new AtomicBoolean(true);
    Workers.run(
        context,
        lanes.size(),
        lane -> {
          try (var tape =
                  new Tape(
                      lanes.get(lane).output(),
                      new RowOrder(types, partitionOrder),
                      new RowOrder(types, plan.order()),
                      context);
              var pass = new WindowPass(tape, plan, context)) {
            if (tape.has(0) && !Pipeline.run(pass, sink, context)) {
              wanted.set(false);
            }
          }
        });
    return wanted.get();
  }

  @Override
  public void close() {
    lanes.forEach(Sorting::close);
  }
}
