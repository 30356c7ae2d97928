package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import skein.core.plan.Generators;

/// Repeats each input row for every row of some set-returning functions, and appends their columns.
/// The input's last columns are the functions' arguments.
public final class Series extends SingleRel {
  private final Generators generators;

  public Series(RelNode input, Generators generators) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.generators = generators;
  }

  public Generators generators() {
    return generators;
  }

  @Override
  protected RelDataType deriveRowType() {
    return Types.FACTORY
        .builder()
        .addAll(input.getRowType().getFieldList())
        .addAll(Types.row(generators.types()).getFieldList())
        .uniquify()
        .build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("generators", generators);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Series(sole(inputs), generators);
  }
}
