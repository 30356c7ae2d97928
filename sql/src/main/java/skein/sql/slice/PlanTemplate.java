package skein.sql.slice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.plan.Slice.Placement;
import skein.sql.command.Environment;
import skein.sql.estimate.Estimator;
import skein.sql.hint.Hints;
import skein.sql.logical.Node;
import skein.sql.varying.Execution;
import skein.sql.varying.Varying;

/// A plan whose constants may be stand-ins. Binding it puts in their values, and with those prunes
/// partitions and picks shards. Threads may share it.
public final class PlanTemplate {
  /// How far an estimate may move, by other constants or as tables grow, before the plan may be a
  /// bad one.
  private static final double TOLERATED_FACTOR = 4;

  /// Among so few rows, plans differ too little to matter.
  private static final double NEGLIGIBLE_ROWS = 100;

  private record Estimate(Node node, double rows, double unfilteredRows) {}

  private final QueryPlan plan;
  private final Hints hints;
  private final List<Varying<Placement>> placements;
  private final IdentityHashMap<PlanNode, Node.Scan> scans = new IdentityHashMap<>();
  private final List<Estimate> estimates = new ArrayList<>();

  /// @param placements for each slice
  /// @param origins the node that each plan node was made from
  PlanTemplate(
      QueryPlan plan,
      List<Varying<Placement>> placements,
      IdentityHashMap<PlanNode, Node> origins,
      Estimator estimator) {
    this.plan = plan;
    this.hints = estimator.hints();
    this.placements = placements;
    origins.forEach(
        (made, node) -> {
          if (node instanceof Node.Scan scan) {
            scans.put(made, scan);
          }
          if (node instanceof Node.Scan || node instanceof Node.Series) {
            estimates.add(new Estimate(node, estimator.rows(node), estimator.unfilteredRows(node)));
          }
        });
  }

  /// Null if the estimates have changed so much that the statement should be planned again.
  public @Nullable QueryPlan bind(Execution values, Environment environment) {
    var estimator = new Estimator(environment, values, hints);
    for (Estimate then : estimates) {
      if (!isNear(then.rows(), estimator.rows(then.node()))
          || !isNear(then.unfilteredRows(), estimator.unfilteredRows(then.node()))) {
        return null;
      }
    }
    var binding =
        new PlanBinding(values, scan -> estimator.leaves(requireNonNull(scans.get(scan))));
    var slices = new ArrayList<Slice>(placements.size());
    for (Slice slice : plan.slices()) {
      Placement placement = values.get(placements.get(slice.id()));
      slices.add(new Slice(slice.id(), binding.bind(slice.root()), placement, slice.motion()));
    }
    return new QueryPlan(slices);
  }

  private static boolean isNear(double one, double other) {
    return Math.max(one, other)
        <= TOLERATED_FACTOR * Math.max(Math.min(one, other), NEGLIGIBLE_ROWS);
  }
}
