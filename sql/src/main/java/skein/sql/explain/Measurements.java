package skein.sql.explain;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import skein.core.plan.NodeMetrics;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;

/// What the instances of a plan's slices did, summed over the instances.
final class Measurements {
  private static final double NANOS_PER_MILLI = 1e6;

  private final IdentityHashMap<PlanNode, NodeMetrics> nodes = new IdentityHashMap<>();
  private final Map<Integer, Long> bytesSent = new HashMap<>();

  Measurements(QueryPlan plan, List<SliceMetrics> instances) {
    for (SliceMetrics instance : instances) {
      bytesSent.merge(instance.sliceId(), instance.bytesSent(), Long::sum);
      List<PlanNode> preorder = plan.slices().get(instance.sliceId()).root().preorder();
      for (int index = 0; index < instance.nodes().size(); index++) {
        nodes.merge(preorder.get(index), instance.nodes().get(index), Measurements::combine);
      }
    }
  }

  /// Empty if the plan was not run.
  String describe(PlanNode node) {
    NodeMetrics metrics = nodes.get(node);
    if (metrics == null) {
      return "";
    }
    String detail =
        switch (node) {
          case PlanNode.Receive receive ->
              " moved=" + size(bytesSent.getOrDefault(receive.sliceId(), 0L));
          case PlanNode.Scan _ ->
              " row groups read=%d skipped=%d"
                  .formatted(metrics.rowGroupsRead(), metrics.rowGroupsSkipped());
          default -> "";
        };
    double millis = (double) metrics.elapsedNanos() / NANOS_PER_MILLI;
    return String.format(
        Locale.ROOT, " (actual rows=%d time=%.2f ms%s)", metrics.rows(), millis, detail);
  }

  /// The time is that of the slowest instance.
  private static NodeMetrics combine(NodeMetrics one, NodeMetrics other) {
    return new NodeMetrics(
        one.rows() + other.rows(),
        Math.max(one.elapsedNanos(), other.elapsedNanos()),
        one.rowGroupsRead() + other.rowGroupsRead(),
        one.rowGroupsSkipped() + other.rowGroupsSkipped());
  }

  private static String size(long bytes) {
    if (bytes < 10 << 10) {
      return bytes + " bytes";
    }
    return bytes < 10 << 20 ? (bytes >> 10) + " kB" : (bytes >> 20) + " MB";
  }
}
