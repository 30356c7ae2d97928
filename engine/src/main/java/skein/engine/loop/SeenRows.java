package skein.engine.loop;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.engine.aggregate.Aggregation;
import skein.engine.join.Joining;
import skein.engine.key.KeyTable;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.spill.Allowance;
import skein.engine.spill.Run;
import skein.engine.spill.SpillFile;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// The rows that a recursive UNION has returned. They are in a hash table until that outgrows
/// memory, and from then on in a file, which each round reads.
final class SeenRows implements AutoCloseable {
  private final List<SqlType> types;
  private final QueryContext context;
  private final Allowance allowance;
  private final SpillFile file;
  private final Run spilled;
  private final int[] ids;
  private final BatchBuffer buffer = new BatchBuffer();
  private @Nullable KeyTable table;

  SeenRows(List<SqlType> types, QueryContext context) {
    this.types = types;
    this.context = context;
    this.allowance = new Allowance(context, 0);
    this.file = new SpillFile(context);
    this.spilled = new Run(file);
    this.ids = new int[context.settings().batchRows()];
    this.table = KeyTable.forOneWorker(types);
  }

  /// Passes on one of each of the candidates that were not seen before, and remembers those.
  void admit(BatchSource.Reader candidates, BatchSink sink) {
    BatchSink.Writer writer = sink.open();
    Batch batch;
    while (table != null && (batch = candidates.next()) != null) {
      Turns.giveWay(context.cancellation());
      admitInMemory(table, batch, writer);
    }
    if (table == null) {
      admitOnDisk(candidates, writer);
    }
    writer.finish();
  }

  private void admitInMemory(KeyTable seen, Batch candidates, BatchSink.Writer writer) {
    int before = seen.size();
    seen.findOrAdd(candidates, ids);
    if (seen.size() == before) {
      return;
    }
    Batch all = seen.keys();
    writer.accept(buffer.pick(all, Rows.range(before, seen.size() - before)));
    // The table doubles when it grows.
    if (!allowance.covers(2 * seen.sizeBytes())) {
      for (int first = 0; first < all.rowCount(); first += Settings.MAX_BATCH_ROWS) {
        int count = Math.min(Settings.MAX_BATCH_ROWS, all.rowCount() - first);
        spilled.append(buffer.pick(all, Rows.range(first, count)));
      }
      table = null;
      allowance.close();
    }
  }

  /// An anti join of the distinct candidates with the file.
  private void admitOnDisk(BatchSource.Reader candidates, BatchSink.Writer writer) {
    var rows = new PlanNode.Values(types, List.of());
    List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
    var distinct = new PlanNode.Aggregate(rows, PlanNode.Phase.SINGLE, columns, List.of());
    var unseen =
        new PlanNode.Join(
            JoinKind.RIGHT_ANTI,
            rows,
            rows,
            columns.stream().map(column -> new PlanNode.JoinKey(column, column, true)).toList(),
            null,
            null,
            List.of(),
            columns.stream().map(column -> types.size() + column).toList(),
            null);
    try (var joining = new Joining(unseen, context)) {
      try (var aggregation = new Aggregation(distinct, context)) {
        Pipeline.run(BatchSource.of(candidates), aggregation, context);
        aggregation.output(joining.build());
      }
      if (!joining.returnsNothing()) {
        BatchSource earlier = spilled.source();
        joining.probe(
            (_, prober) -> Pipeline.run(earlier, prober, context),
            () -> batch -> remember(batch, writer));
      }
    }
  }

  private synchronized boolean remember(Batch unseen, BatchSink.Writer writer) {
    spilled.append(unseen);
    return writer.accept(unseen);
  }

  @Override
  public void close() {
    allowance.close();
    file.close();
  }
}
