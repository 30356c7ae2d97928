package skein.engine.join;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.scan.KeyFilter;
import skein.engine.spill.HeldRows;
import skein.engine.spill.Partitions;
import skein.engine.spill.Run;
import skein.engine.stream.ProjectSink;
import skein.engine.vector.Batch;

/// One run of a [PlanNode.Join]. If its build side outgrows memory, both sides are partitioned on
/// disk, and each pair of partitions is joined by itself.
public final class Joining implements AutoCloseable {
  /// What the index of a build side takes at most.
  static final int INDEX_BYTES_PER_ROW = 48;

  /// Runs the probe side.
  public interface ProbeSide {
    /// @param filters the join's runtime filters, by their ids
    /// @return false if `sink` wants no more rows
    boolean produce(Map<Integer, KeyFilter> filters, BatchSink sink);
  }

  private final PlanNode.Join plan;
  private final QueryContext context;
  private final int round;
  private final HeldRows held;
  private final Partitions spilled;
  private volatile boolean hasNullKey;
  private @Nullable HashJoin indexed;

  public Joining(PlanNode.Join plan, QueryContext context) {
    this(plan, context, 0);
  }

  private Joining(PlanNode.Join plan, QueryContext context, int round) {
    this.plan = plan;
    this.context = context;
    this.round = round;
    this.held = new HeldRows(plan.build().types(), INDEX_BYTES_PER_ROW, context, round);
    this.spilled = partitions(plan.build(), PlanNode.JoinKey::buildColumn);
  }

  private Partitions partitions(PlanNode side, Function<PlanNode.JoinKey, Integer> column) {
    return new Partitions(side.types(), plan.keys().stream().map(column).toList(), context, round);
  }

  /// Whether a join of this kind returns nothing if its build side is empty.
  public static boolean needsBuildRows(JoinKind kind) {
    return switch (kind) {
      case INNER, RIGHT, LEFT_SEMI, RIGHT_SEMI, RIGHT_ANTI -> true;
      case LEFT, FULL, LEFT_ANTI, MARK, MARK_IN -> false;
    };
  }

  /// Where the build side's rows go.
  public BatchSink build() {
    return BuildWriter::new;
  }

  /// Whether the build side has shown that the probe side need not run.
  public boolean returnsNothing() {
    return indexed == null && held.isEmpty() && spilled.isEmpty() && needsBuildRows(plan.kind());
  }

  /// Called after the build side has ended; by a loop, in each round.
  ///
  /// @return false if `sink` wants no more rows
  public boolean probe(ProbeSide probe, BatchSink sink) {
    if (spilled.isEmpty()) {
      if (indexed == null) {
        indexed = index(plan, held, context);
      }
      return indexed.run(probe, sink);
    }
    var last = new BuildWriter();
    last.spillHeldRows();
    last.finish();
    try (Partitions probeRows = partitions(plan.probe(), PlanNode.JoinKey::probeColumn)) {
      probe.produce(Map.of(), probeRows);
      if (plan.kind() != JoinKind.MARK_IN) {
        return joinPartitions(plan, probeRows.runs(), sink);
      }
      var membership = new PartitionedIn(plan, hasNullKey);
      return joinPartitions(
          membership.join(),
          probeRows.runs(),
          new ProjectSink(new Projection(membership.outputs(), context), sink));
    }
  }

  static boolean joinInMemory(
      PlanNode.Join plan, HeldRows held, ProbeSide probe, BatchSink sink, QueryContext context) {
    return index(plan, held, context).run(probe, sink);
  }

  private static HashJoin index(PlanNode.Join plan, HeldRows held, QueryContext context) {
    Batch rows = held.take();
    var join = new HashJoin(plan, rows, context);
    held.settle(rows.sizeBytes() + join.sizeBytes());
    return join;
  }

  private boolean joinPartitions(PlanNode.Join join, List<Run> probeRuns, BatchSink sink) {
    PlanNode.Join unfiltered = Joins.withoutFilters(join);
    long buildRows = spilled.runs().stream().mapToLong(Run::rowCount).sum();
    boolean wanted = true;
    for (int partition = 0; wanted && partition < probeRuns.size(); partition++) {
      Run build = spilled.runs().get(partition);
      Run probe = probeRuns.get(partition);
      if (probe.rowCount() == 0 && !Joins.returnsUnmatchedBuildRows(join.kind())) {
        continue;
      }
      if (build.rowCount() >= buildRows - buildRows / 8) {
        // Most of the rows share their key, so no further round would split them.
        wanted = new ChunkedJoin(unfiltered, build, probe, context, round + 1).run(sink);
      } else if (build.rowCount() + probe.rowCount() > 0) {
        try (var joining = new Joining(unfiltered, context, round + 1)) {
          Pipeline.run(build.source(), joining.build(), context);
          wanted =
              joining.returnsNothing()
                  || joining.probe(
                      (_, prober) -> Pipeline.run(probe.source(), prober, context), sink);
        }
      }
    }
    return wanted;
  }

  @Override
  public void close() {
    held.release();
    spilled.close();
  }

  private final class BuildWriter implements BatchSink.Writer {
    private BatchSink.@Nullable Writer disk;

    @Override
    public boolean accept(Batch batch) {
      if (!spilled.isEmpty()) {
        spill(batch);
      } else if (!held.add(batch)) {
        spillHeldRows();
      }
      return true;
    }

    void spillHeldRows() {
      held.drain().forEach(this::spill);
      held.release();
    }

    private void spill(Batch batch) {
      if (disk == null) {
        disk = spilled.open();
      }
      disk.accept(batch);
      if (plan.kind() == JoinKind.MARK_IN && Joins.hasNullKey(plan, batch)) {
        hasNullKey = true;
      }
    }

    @Override
    public void finish() {
      if (disk != null) {
        disk.finish();
      }
    }
  }
}
