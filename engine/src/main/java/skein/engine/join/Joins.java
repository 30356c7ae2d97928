package skein.engine.join;

import java.util.List;
import java.util.stream.IntStream;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.engine.vector.Batch;

/// Variations of a join's plan, for running it in pieces.
final class Joins {
  private Joins() {}

  static PlanNode.Join withoutFilters(PlanNode.Join join) {
    return as(join, join.kind(), join.outputs());
  }

  /// The same matches, without runtime filters, returned in another way.
  static PlanNode.Join as(PlanNode.Join join, JoinKind kind, List<Integer> outputs) {
    return new PlanNode.Join(
        kind,
        join.probe(),
        join.build(),
        join.keys(),
        join.condition(),
        join.markCondition(),
        List.of(),
        outputs,
        join.merge());
  }

  static boolean returnsUnmatchedBuildRows(JoinKind kind) {
    return kind == JoinKind.RIGHT || kind == JoinKind.FULL || kind == JoinKind.RIGHT_ANTI;
  }

  /// The number of the mark among a join's columns.
  static int markColumn(PlanNode.Join join) {
    return join.probe().types().size() + join.build().types().size();
  }

  /// Whether the first key is NULL in any of the build side's `rows`.
  static boolean hasNullKey(PlanNode.Join join, Batch rows) {
    return IntStream.range(0, rows.rowCount())
        .anyMatch(rows.column(join.keys().getFirst().buildColumn())::isNull);
  }
}
