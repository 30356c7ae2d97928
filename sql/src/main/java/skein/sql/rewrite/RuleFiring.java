package skein.sql.rewrite;

import java.util.Map;
import org.apache.calcite.plan.RelHintsPropagator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;

/// Applies one of Calcite's rules to given nodes. Calcite's planners would find the same matches,
/// but spend several times longer on their graph and its digests than in the rules.
final class RuleFiring extends RelOptRuleCall {
  private final RelBuilder builder;
  private RelNode result;

  private RuleFiring(RelOptRule rule, RelBuilder builder, RelNode[] matched) {
    super(matched[0].getCluster().getPlanner(), rule.getOperand(), matched, Map.of());
    this.builder = builder;
    this.result = matched[0];
  }

  /// What the rule makes of the first of `matched`, which is that node itself if it declines.
  static RelNode fire(RelOptRule rule, RelBuilder builder, RelNode... matched) {
    var firing = new RuleFiring(rule, builder, matched);
    if (rule.matches(firing)) {
      rule.onMatch(firing);
    }
    return firing.result;
  }

  @Override
  public RelBuilder builder() {
    builder.clear();
    return builder;
  }

  @Override
  public void transformTo(
      RelNode replacement, Map<RelNode, RelNode> equivalences, RelHintsPropagator hints) {
    result = replacement;
  }
}
