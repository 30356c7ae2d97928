package skein.sql.slice;

import com.google.common.collect.Lists;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.core.type.SqlType;
import skein.engine.hash.DistributionHash;

/// Refuses a plan that breaks the rules on which segments rely, as it might run and give wrong
/// rows.
public final class PlanChecker {
  private final QueryPlan plan;
  private final BitSet received = new BitSet();

  private PlanChecker(QueryPlan plan) {
    this.plan = plan;
  }

  /// @throws SqlError an internal one
  public static void check(QueryPlan plan) {
    var checker = new PlanChecker(plan);
    for (Slice slice : plan.slices()) {
      require((slice.id() == 0) == slice.motion() instanceof Motion.Result, "a misplaced result");
      checker.check(slice.root(), slice.placement(), ImmutableBitSet.of());
    }
    require(
        checker.received.cardinality() == plan.slices().size() - 1, "a slice that nothing reads");
  }

  /// @param filters the ids of the runtime filters that are ready when the node starts
  private void check(PlanNode node, Placement placement, ImmutableBitSet filters) {
    boolean onCoordinator = placement instanceof Placement.Coordinator;
    switch (node) {
      case PlanNode.Scan scan -> {
        require(!onCoordinator, "a scan on the coordinator");
        checkInputs(Exprs.conjuncts(scan.filter()), Lists.transform(scan.columns(), Column::type));
        for (RuntimeFilter filter : scan.runtimeFilters()) {
          require(filters.get(filter.id()), "a runtime filter without its join");
        }
      }
      case PlanNode.Join join -> {
        checkJoin(join);
        var onProbe = filters.rebuild();
        join.runtimeFilters().forEach(filter -> onProbe.set(filter.id()));
        check(join.probe(), placement, onProbe.build());
        check(join.build(), placement, filters);
        return;
      }
      case PlanNode.Filter filter -> checkInputs(List.of(filter.condition()), filter.types());
      case PlanNode.Project project -> checkInputs(project.expressions(), project.input().types());
      case PlanNode.UnionAll union ->
          require(
              union.inputs().stream().map(PlanNode::types).distinct().count() == 1,
              "a union of different types");
      case PlanNode.Insert insert -> {
        require(!onCoordinator, "an insert on the coordinator");
        List<SqlType> stored = insert.target().types();
        require(
            insert.types().subList(0, stored.size()).equals(stored), "an insert of other types");
      }
      case PlanNode.Claim _ -> require(!onCoordinator, "a claim on the coordinator");
      case PlanNode.Supplied _ -> require(onCoordinator, "supplied rows on a segment");
      case PlanNode.Receive receive -> checkMotion(receive, placement);
      case PlanNode.Loop loop -> checkRepeatable(loop.body());
      case PlanNode.Values _, PlanNode.WorkingRows _, PlanNode.CsvScan _, PlanNode.Unary _ -> {}
    }
    for (PlanNode input : node.inputs()) {
      check(input, placement, filters);
    }
  }

  private static void checkRepeatable(PlanNode node) {
    require(!(node instanceof PlanNode.External), "a motion that runs in each round of a loop");
    if (!(node instanceof PlanNode.Retained)) {
      node.inputs().forEach(PlanChecker::checkRepeatable);
    }
  }

  private void checkMotion(PlanNode.Receive receive, Placement receivers) {
    require(!received.get(receive.sliceId()), "a slice that is read twice");
    received.set(receive.sliceId());
    Slice sender = plan.slices().get(receive.sliceId());
    require(sender.root().types().equals(receive.types()), "a motion that changes types");
    boolean toAll = receivers instanceof Placement.AllSegments;
    switch (sender.motion()) {
      case Motion.Gather _ -> require(!toAll, "a gather to several processes");
      case Motion.Redistribute _, Motion.ToOwner _ ->
          require(toAll, "a redistribution to one process");
      case Motion.Broadcast _, Motion.Result _ -> {}
    }
  }

  private static void checkJoin(PlanNode.Join join) {
    List<SqlType> probe = join.probe().types();
    List<SqlType> build = join.build().types();
    for (PlanNode.JoinKey key : join.keys()) {
      require(
          areHeldAlike(probe.get(key.probeColumn()), build.get(key.buildColumn())),
          "join keys that are held differently");
    }
    require(
        join.kind() != JoinKind.MARK_IN || (join.keys().size() == 1 && join.condition() == null),
        "an IN join with more than its key");
  }

  private static void checkInputs(List<Expr> expressions, List<SqlType> input) {
    for (Expr expression : expressions) {
      if (expression instanceof Expr.Input(int index, var type)) {
        require(areHeldAlike(input.get(index), type), "a column that is read as another type");
      }
      checkInputs(expression.operands(), input);
    }
  }

  private static boolean areHeldAlike(SqlType one, SqlType other) {
    return one.scale() == other.scale() && DistributionHash.hashesAlike(one, other);
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw SqlError.of(SqlState.INTERNAL_ERROR, "the planner made a plan with %s", fault);
    }
  }
}
