package skein.sql.slice;

import java.util.IdentityHashMap;
import java.util.List;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice.Placement;
import skein.sql.estimate.Estimator;
import skein.sql.logical.Node;
import skein.sql.varying.Varying;

/// A finished plan, and what each of its nodes was made from.
public final class SlicedPlan {
  private final QueryPlan plan;
  private final List<Varying<Placement>> placements;
  private final IdentityHashMap<PlanNode, Node> origins;
  private final Estimator estimator;

  SlicedPlan(
      QueryPlan plan,
      List<Varying<Placement>> placements,
      IdentityHashMap<PlanNode, Node> origins,
      Estimator estimator) {
    this.plan = plan;
    this.placements = placements;
    this.origins = origins;
    this.estimator = estimator;
  }

  public QueryPlan plan() {
    return plan;
  }

  public PlanTemplate template() {
    return new PlanTemplate(plan, placements, origins, estimator);
  }

  public double estimatedRows(PlanNode node) {
    Node origin = origins.get(node);
    return origin == null ? estimatedRows(node.inputs().getFirst()) : estimator.rows(origin);
  }
}
