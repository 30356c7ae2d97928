package skein.engine.join;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.engine.key.KeySet;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.RangeSource;
import skein.engine.scan.KeyFilter;
import skein.engine.vector.Batch;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;

/// A join whose build side is complete and in memory.
final class HashJoin {
  private final PlanNode.Join plan;
  private final QueryContext context;

  private final BuildSide build;
  private final Map<Integer, KeyFilter> filters = new HashMap<>();
  private final long sizeBytes;
  private final boolean buildHasNullKey;
  private final Supplier<@Nullable PairTest> conditions;
  private final Supplier<Marks> marks;

  /// The build rows that have found a match. Workers only ever set flags, so they need no lock.
  private final boolean[] matchedBuildRows;

  HashJoin(PlanNode.Join plan, Batch buildRows, QueryContext context) {
    this.plan = plan;
    this.context = context;

    KeySet firstKey = null;
    long filterBytes = 0;
    for (PlanNode.RuntimeFilter filter : plan.runtimeFilters()) {
      PlanNode.JoinKey key = plan.keys().get(filter.column());
      Vector column = buildRows.column(key.buildColumn());
      KeySet keys =
          KeySet.of(plan.build().types().get(key.buildColumn()), column, buildRows.rowCount());
      boolean admitsNull = key.nullsEqual() && column.nulls() != null;
      filters.put(filter.id(), new KeyFilter(column, buildRows.rowCount(), keys, admitsNull));
      firstKey = filter.column() == 0 ? keys : firstKey;
      filterBytes += keys == null ? 0 : keys.sizeBytes();
    }
    this.build = new BuildSide(plan, buildRows, firstKey, context.cancellation());
    this.matchedBuildRows = new boolean[tracksBuildRows() ? buildRows.rowCount() : 0];
    this.buildHasNullKey = plan.kind() == JoinKind.MARK_IN && Joins.hasNullKey(plan, buildRows);
    this.conditions = PairTest.prepare(plan.condition(), this, context);
    this.marks = Marks.prepare(plan.markCondition(), this, context);
    this.sizeBytes = build.sizeBytes() + filterBytes + matchedBuildRows.length;
  }

  /// The memory held beside the build rows.
  long sizeBytes() {
    return sizeBytes;
  }

  /// @return false if `sink` wants no more rows
  boolean run(Joining.ProbeSide probe, BatchSink sink) {
    Arrays.fill(matchedBuildRows, false);
    return probe.produce(filters, probe(sink))
        && (!tracksBuildRows() || Pipeline.run(remainder(), sink, context));
  }

  /// Where the probe side's rows go.
  private BatchSink probe(BatchSink downstream) {
    return () -> new Prober(this, conditions.get(), marks.get(), downstream.open(), context);
  }

  /// The rows that can be returned only when the probe side has ended.
  private BatchSource remainder() {
    boolean wanted = plan.kind() == JoinKind.RIGHT_SEMI;
    return new RangeSource(
        matchedBuildRows.length,
        false,
        context,
        () -> {
          PairColumns outputs = outputs();
          var numbers = new VectorBuffer();
          return range -> {
            int[] rows = numbers.entries(range.count());
            int count = 0;
            for (int row = range.first(); row < range.first() + range.count(); row++) {
              rows[count] = row;
              count += matchedBuildRows[row] == wanted ? 1 : 0;
            }
            return outputs.read(
                count, null, new PairColumns.Side(build.rows(), Rows.of(rows, count)), null);
          };
        });
  }

  /// Whether there is a [#remainder].
  boolean tracksBuildRows() {
    return switch (plan.kind()) {
      case RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI -> true;
      case INNER, LEFT, LEFT_SEMI, LEFT_ANTI, MARK, MARK_IN -> false;
    };
  }

  PlanNode.Join plan() {
    return plan;
  }

  BuildSide build() {
    return build;
  }

  boolean buildHasNullKey() {
    return buildHasNullKey;
  }

  boolean[] matchedBuildRows() {
    return matchedBuildRows;
  }

  PairColumns columns(int[] positions) {
    return new PairColumns(plan, positions);
  }

  PairColumns outputs() {
    return columns(Ints.toArray(plan.outputs()));
  }
}
