package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import skein.core.plan.LoopKind;

/// As [PlanNode.Loop], with the input on the left and the body on the right. The body of an
/// [LoopKind#EACH_ROW] returns the columns of the input first.
public final class Loop extends BiRel {
  private final int loopId;
  private final LoopKind kind;

  public Loop(int loopId, LoopKind kind, RelNode input, RelNode body) {
    super(input.getCluster(), input.getTraitSet(), input, body);
    this.loopId = loopId;
    this.kind = kind;
  }

  /// An id for a loop over `input`.
  public static int newId(RelNode input) {
    return input.getCluster().createCorrel().getId();
  }

  /// What the body reads in each round: rows with the columns of `input`.
  public static RelNode workingRows(int loopId, RelNode input) {
    return new Source(input.getCluster(), new Source.Working(loopId), input.getRowType());
  }

  public int loopId() {
    return loopId;
  }

  public LoopKind kind() {
    return kind;
  }

  @Override
  protected RelDataType deriveRowType() {
    return kind == LoopKind.EACH_ROW ? right.getRowType() : Types.row(Types.columns(right));
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Loop(loopId, kind, inputs.getFirst(), inputs.getLast());
  }

  /// Calcite tells nodes apart by these.
  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("loop", loopId);
  }
}
