package skein.engine.fragment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.NodeMetrics;
import skein.core.plan.PlanNode;
import skein.engine.aggregate.Aggregation;
import skein.engine.aggregate.Collecting;
import skein.engine.join.Joining;
import skein.engine.kernel.Projection;
import skein.engine.kernel.Selection;
import skein.engine.loop.Looping;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.scan.KeyFilter;
import skein.engine.scan.RuntimeSearch;
import skein.engine.scan.ScanSource;
import skein.engine.sort.MergeSource;
import skein.engine.sort.Sorting;
import skein.engine.spill.Spool;
import skein.engine.stream.CountingSink;
import skein.engine.stream.FilterSink;
import skein.engine.stream.LimitSink;
import skein.engine.stream.ProjectSink;
import skein.engine.stream.Relay;
import skein.engine.stream.RepeatSink;
import skein.engine.stream.SeriesSink;
import skein.engine.vector.Batch;
import skein.engine.window.Windowing;

/// One instance of a slice. Each node is asked to produce its rows into a sink: one that holds no
/// rows wraps the sink and asks its input, and one that does first has its input produce into it.
public final class Fragment {
  private final FragmentHost host;
  private final QueryContext context;
  private final Map<Integer, KeyFilter> runtimeFilters = new HashMap<>();
  private final Map<Integer, Supplier<BatchSource>> workingRows = new HashMap<>();
  private final long startNanos = System.nanoTime();

  /// A node in its place in the plan, with what it did.
  private static final class Step {
    private final PlanNode node;
    private final List<Step> inputs;
    private long rows;
    private long elapsedNanos;
    private long groupsRead;
    private long groupsSkipped;

    /// What a loop above has computed of this node for all its rounds.
    private @Nullable Spool retainedRows;

    private @Nullable Joining retainedBuild;

    /// Whether all below the node has run for the last time.
    private boolean isSpent;

    /// The node's kernel, which a loop would otherwise look up in each round.
    private @Nullable Selection selection;

    private @Nullable Projection projection;

    Step(PlanNode node) {
      this.node = node;
      this.inputs = node.inputs().stream().map(Step::new).toList();
    }

    Selection selection(PlanNode.Filter filter, QueryContext context) {
      if (selection == null) {
        selection = new Selection(filter.condition(), context);
      }
      return selection;
    }

    Projection projection(PlanNode.Project project, QueryContext context) {
      if (projection == null) {
        projection = new Projection(project.expressions(), context);
      }
      return projection;
    }

    Step input() {
      return inputs.getFirst();
    }

    void report(List<NodeMetrics> metrics) {
      metrics.add(new NodeMetrics(rows, elapsedNanos, groupsRead, groupsSkipped));
      inputs.forEach(input -> input.report(metrics));
    }
  }

  private Fragment(FragmentHost host, QueryContext context) {
    this.host = host;
    this.context = context;
  }

  /// Runs `root` to its end, or until `sink` wants no more rows, on the calling thread and the
  /// workers that it starts. Any failure cancels the query and is thrown as a [SqlError].
  ///
  /// @return what each node did, in the order of [PlanNode#preorder]
  public static List<NodeMetrics> run(
      PlanNode root, FragmentHost host, QueryContext context, BatchSink sink) {
    var step = new Step(root);
    Workers.run(context, 1, _ -> new Fragment(host, context).produce(step, sink));
    var metrics = new ArrayList<NodeMetrics>();
    step.report(metrics);
    return metrics;
  }

  /// @return false if `downstream` wants no more rows
  private boolean produce(Step step, BatchSink downstream) {
    var sink = new CountingSink(downstream);
    boolean wanted =
        switch (step.node) {
          case PlanNode.Scan scan -> scan(step, scan, sink);
          case PlanNode.Values values -> emit(Batch.ofRows(values.types(), values.rows()), sink);
          case PlanNode.External external -> Pipeline.run(open(external), sink, context);
          case PlanNode.Filter filter ->
              produce(step.input(), new FilterSink(step.selection(filter, context), sink));
          case PlanNode.Project project ->
              produce(step.input(), new ProjectSink(step.projection(project, context), sink));
          case PlanNode.Series series ->
              produce(step.input(), new SeriesSink(series, sink, context));
          case PlanNode.Limit limit -> limit(step, limit, sink);
          case PlanNode.UnionAll _ -> union(step, sink);
          case PlanNode.Join join -> join(step, join, sink);
          case PlanNode.Aggregate aggregate -> aggregate(step, aggregate, sink);
          case PlanNode.Sort sort -> sort(step, sort, sink);
          case PlanNode.Window window -> window(step, window, sink);
          case PlanNode.Write write -> write(step, write, sink);
          case PlanNode.Loop loop -> loop(step, loop, sink);
          case PlanNode.WorkingRows working -> workingRows(working, sink);
          case PlanNode.Retained _ ->
              step.retainedRows == null
                  ? produce(step.input(), sink)
                  : Pipeline.run(step.retainedRows.source(), sink, context);
        };
    step.rows += sink.rows();
    step.elapsedNanos = System.nanoTime() - startNanos;
    return wanted;
  }

  /// Tells the senders below a node that it will not run.
  private void skip(Step step) {
    if (step.isSpent) {
      return;
    }
    if (step.node instanceof PlanNode.External external) {
      open(external).close();
    }
    step.inputs.forEach(this::skip);
  }

  private BatchSource open(PlanNode.External node) {
    List<BatchSource> sources = host.open(node);
    return node instanceof PlanNode.Receive receive && sources.size() != 1
        ? new MergeSource(
            sources, receive.types(), receive.mergeKeys(), context.settings().batchRows())
        : sources.getFirst();
  }

  private boolean emit(Batch rows, BatchSink sink) {
    return Pipeline.run(BatchSource.of(List.of(rows)), sink, context);
  }

  private boolean scan(Step step, PlanNode.Scan scan, BatchSink sink) {
    var source =
        new ScanSource(
            scan,
            host.rowGroups(scan, RuntimeSearch.resolve(scan.search(), runtimeFilters)),
            runtimeFilters,
            host.segmentId(),
            context);
    boolean wanted = Pipeline.run(source, sink, context);
    step.groupsRead = source.groupsRead();
    step.groupsSkipped = source.groupsSkipped();
    return wanted;
  }

  private boolean limit(Step step, PlanNode.Limit limit, BatchSink sink) {
    if (Objects.equals(limit.count(), 0L)) {
      skip(step.input());
      return true;
    }
    var limited = new LimitSink(limit, sink);
    produce(step.input(), limited);
    return !limited.wasRefused();
  }

  private boolean union(Step step, BatchSink sink) {
    boolean wanted = true;
    for (Step input : step.inputs) {
      if (wanted) {
        wanted = produce(input, sink);
      } else {
        skip(input);
      }
    }
    return wanted;
  }

  private boolean join(Step step, PlanNode.Join plan, BatchSink sink) {
    if (step.retainedBuild != null) {
      return probe(step.input(), step.retainedBuild, sink);
    }
    try (var joining = new Joining(plan, context)) {
      produce(step.inputs.getLast(), joining.build());
      return probe(step.input(), joining, sink);
    }
  }

  private boolean probe(Step probe, Joining joining, BatchSink sink) {
    if (joining.returnsNothing()) {
      skip(probe);
      return true;
    }
    return joining.probe(
        (filters, prober) -> {
          runtimeFilters.putAll(filters);
          boolean wanted = produce(probe, prober);
          runtimeFilters.keySet().removeAll(filters.keySet());
          return wanted;
        },
        sink);
  }

  private boolean loop(Step step, PlanNode.Loop plan, BatchSink sink) {
    Step body = step.inputs.getLast();
    Looping.Body round =
        (rows, results) -> {
          workingRows.put(plan.loopId(), rows);
          produce(body, results);
        };
    var releases = new ArrayList<Runnable>();
    try (var looping = new Looping(plan, round, context)) {
      retain(body, plan.loopId(), releases);
      produce(step.input(), looping.input());
      return Pipeline.run(looping, sink, context);
    } finally {
      releases.forEach(Runnable::run);
    }
  }

  /// Computes what a loop keeps for all its rounds. Every instance of a slice does so before the
  /// first, needed or not, so that they all take their motions in the same order.
  private void retain(Step step, int loopId, List<Runnable> releases) {
    if (step.node instanceof PlanNode.Retained retained && retained.loopId() == loopId) {
      var rows = new Spool(context);
      releases.add(rows::close);
      produce(step.input(), rows);
      step.retainedRows = rows;
      step.isSpent = true;
    } else if (step.node instanceof PlanNode.Join join
        && join.build() instanceof PlanNode.Retained retained
        && retained.loopId() == loopId) {
      var joining = new Joining(join, context);
      releases.add(joining::close);
      produce(step.inputs.getLast(), joining.build());
      step.retainedBuild = joining;
      step.inputs.getLast().isSpent = true;
      retain(step.input(), loopId, releases);
    } else {
      step.inputs.forEach(input -> retain(input, loopId, releases));
    }
  }

  private boolean workingRows(PlanNode.WorkingRows plan, BatchSink sink) {
    BatchSink selecting =
        () ->
            new Relay(sink) {
              @Override
              public boolean accept(Batch batch) {
                return downstream.accept(batch.select(plan.columns()));
              }
            };
    return Pipeline.run(requireNonNull(workingRows.get(plan.loopId())).get(), selecting, context);
  }

  private boolean aggregate(Step step, PlanNode.Aggregate plan, BatchSink sink) {
    if (plan.calls().stream().anyMatch(call -> call.kind().collects())) {
      try (var collecting = new Collecting(plan, context)) {
        produce(step.input(), collecting);
        return collecting.output(sink);
      }
    }
    try (var aggregation = new Aggregation(plan, context)) {
      produce(step.input(), aggregation);
      return aggregation.output(sink);
    }
  }

  private boolean sort(Step step, PlanNode.Sort plan, BatchSink sink) {
    try (var sorting = new Sorting(plan, context)) {
      produce(step.input(), sorting.input());
      return Pipeline.run(sorting.output(), sink, context);
    }
  }

  private boolean window(Step step, PlanNode.Window plan, BatchSink sink) {
    try (var windowing = new Windowing(plan, context)) {
      produce(step.input(), windowing);
      return windowing.output(sink);
    }
  }

  private boolean write(Step step, PlanNode.Write plan, BatchSink sink) {
    WriteSink write = host.write(plan, sink);
    boolean wanted;
    if (plan instanceof PlanNode.Insert insert && !insert.arbiters().keys().isEmpty()) {
      try (var unrepeated = new RepeatSink(insert, context, write)) {
        wanted = produce(step.input(), unrepeated);
      }
    } else {
      wanted = produce(step.input(), write);
    }
    write.complete();
    // A claim that has reached its own limit says nothing about the sink after it.
    return wanted || (plan instanceof PlanNode.Claim claim && claim.limit() != null);
  }
}
