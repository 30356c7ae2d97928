package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.SortKey;

/// Does something for each input row, and passes the row on. No rewrite moves anything across it.
public final class Write extends SingleRel {
  /// What is done. Columns are named by their position in the input.
  public sealed interface Action {}

  /// As [PlanNode.Insert].
  public record Storing(Table target, @Nullable Integer onlyIf, PlanNode.Arbiters arbiters)
      implements Action {}

  /// As [Claim].
  ///
  /// @param order the order in which rows are tried, if only `limit` are to be won
  public record Claiming(
      Writes.Target target,
      Claim.Mode mode,
      Claim.Waiting waiting,
      boolean refusesRepeats,
      List<SortKey> order,
      @Nullable Long limit)
      implements Action {}

  /// Computes the last column, which is true or raises an error.
  public record Checking() implements Action {}

  private final Action action;

  Write(RelNode input, Action action) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.action = action;
  }

  public Action action() {
    return action;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Write(sole(inputs), action);
  }
}
