package skein.engine.aggregate;

import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.kernel.Accumulation;
import skein.engine.kernel.Kernels;
import skein.engine.key.KeyHashes;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.spill.Allowance;
import skein.engine.spill.Partitions;
import skein.engine.spill.Run;
import skein.engine.state.StateLayout;
import skein.engine.vector.Batch;

/// One run of a [PlanNode.Aggregate]: it takes all rows, and then gives out the groups. A table
/// that outgrows memory goes to disk as partial results, and each partition of those is aggregated
/// again.
public final class Aggregation implements BatchSink, AutoCloseable {
  /// Up to this many groups are merged by one thread.
  private static final int SERIAL_GROUPS = 65_536;

  private final PlanNode.Aggregate plan;
  private final QueryContext context;
  private final List<SqlType> keyTypes;
  private final StateLayout layout;
  private final Accumulation accumulation;
  private final int round;
  private final Partitions spilled;
  private final List<GroupTable> tables = new CopyOnWriteArrayList<>();

  /// Tables that no worker is using. The pipelines of a UNION ALL take them up in turn.
  private final Queue<GroupTable> idleTables = new ConcurrentLinkedQueue<>();

  public Aggregation(PlanNode.Aggregate plan, QueryContext context) {
    this(plan, context, 0);
  }

  private Aggregation(PlanNode.Aggregate plan, QueryContext context, int round) {
    this.round = round;
    this.spilled = new Partitions(plan.types(), positions(plan.keys().size()), context, round);
    this.plan = plan;
    this.context = context;
    this.keyTypes = plan.keys().stream().map(plan.input().types()::get).toList();
    this.layout = new StateLayout(plan.calls(), argument -> !Kernels.isVolatile(argument));
    this.accumulation = new Accumulation(layout, context);
  }

  @Override
  public Writer open() {
    Accumulation.Accumulator accumulator = accumulation.open();
    return new Writer() {
      private GroupTable table =
          Objects.requireNonNullElseGet(idleTables.poll(), Aggregation.this::newTable);

      @Override
      public boolean accept(Batch batch) {
        accumulator.accumulate(batch, table.groupsOf(batch.select(plan.keys())), table.states());
        if (!table.fits(true)) {
          spill(table);
          table = newTable();
        }
        return true;
      }

      @Override
      public void finish() {
        idleTables.add(table);
      }
    };
  }

  /// Called once, after the last writer has finished.
  ///
  /// @return false if `sink` wants no more rows
  public boolean output(BatchSink sink) {
    if (spilled.isEmpty()) {
      List<GroupTable> merged = merged();
      if (merged.stream().allMatch(table -> table.fits(false))) {
        return merged.stream()
            .allMatch(table -> Pipeline.run(table.toSource(false, context), sink, context));
      }
    }
    List<GroupTable> remaining = List.copyOf(tables);
    Workers.run(context, remaining.size(), index -> spill(remaining.get(index)));
    PlanNode.Aggregate merger = merger();
    for (Run partition : spilled.runs()) {
      if (partition.rowCount() > 0) {
        try (var again = new Aggregation(merger, context, round + 1)) {
          Pipeline.run(partition.source(), again, context);
          if (!again.output(sink)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private void spill(GroupTable table) {
    Pipeline.run(table.toSource(true, context), spilled, context);
    discard(table);
  }

  /// The aggregate that combines this one's results for equal keys.
  private PlanNode.Aggregate merger() {
    var calls = new ArrayList<AggregateCall>();
    for (AggregateCall call : plan.calls()) {
      var partial = new Expr.Input(keyTypes.size() + calls.size(), call.type());
      calls.add(call.merger(partial));
    }
    var partials = new PlanNode.Values(plan.types(), List.of());
    return new PlanNode.Aggregate(partials, plan.phase(), positions(keyTypes.size()), calls);
  }

  private static List<Integer> positions(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private List<GroupTable> merged() {
    if (tables.isEmpty()) {
      return List.of(newTable());
    }
    List<GroupTable> largestFirst =
        tables.stream().sorted(Comparator.comparingInt(GroupTable::size).reversed()).toList();
    List<GroupTable> others = largestFirst.subList(1, largestFirst.size());
    boolean few = others.stream().mapToLong(GroupTable::size).sum() <= SERIAL_GROUPS;
    if (!few && plan.phase() == PlanNode.Phase.PARTIAL) {
      return largestFirst;
    }
    // Partitioning moves every group, which with two tables costs what the second thread gains.
    if (!few && others.size() > 1) {
      return mergeByPartition(largestFirst);
    }
    for (GroupTable other : others) {
      largestFirst
          .getFirst()
          .merge(other, IntStream.range(0, other.size()).toArray(), context.cancellation());
      discard(other);
    }
    return List.of(largestFirst.getFirst());
  }

  private List<GroupTable> mergeByPartition(List<GroupTable> sources) {
    int partitions = sources.size();
    int[][][] groupsBySource = new int[sources.size()][][];
    Workers.run(
        context,
        sources.size(),
        source -> groupsBySource[source] = partition(sources.get(source).keys(), partitions));
    List<GroupTable> merged = Stream.generate(this::newTable).limit(partitions).toList();
    Workers.run(
        context,
        partitions,
        partition -> {
          for (int source = 0; source < sources.size(); source++) {
            merged
                .get(partition)
                .merge(
                    sources.get(source), groupsBySource[source][partition], context.cancellation());
          }
        });
    sources.forEach(this::discard);
    return merged;
  }

  private int[][] partition(Batch keys, int partitions) {
    long[] hashes = new long[keys.rowCount()];
    KeyHashes.compute(keyTypes, keys, hashes);
    List<IntStream.Builder> members =
        Stream.generate(IntStream::builder).limit(partitions).toList();
    for (int group = 0; group < hashes.length; group++) {
      members.get(KeyHashes.partition(hashes[group], -1, partitions)).add(group);
    }
    return members.stream().map(groups -> groups.build().toArray()).toArray(int[][]::new);
  }

  private GroupTable newTable() {
    var table = new GroupTable(keyTypes, layout, new Allowance(context, round));
    tables.add(table);
    return table;
  }

  private void discard(GroupTable table) {
    tables.remove(table);
    idleTables.remove(table);
    table.close();
  }

  @Override
  public void close() {
    tables.forEach(this::discard);
    spilled.close();
  }
}
