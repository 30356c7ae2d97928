package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/// Repeats each input row for every value of `generate_series`, which it appends as a column. The
/// input's last three columns are the start, the stop and the step.
public final class Series extends SingleRel {
  /// How many of the input's columns are arguments.
  public static final int ARGUMENT_COUNT = 3;

  Series(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataType row = input.getRowType();
    RelDataType value = row.getFieldList().get(row.getFieldCount() - ARGUMENT_COUNT).getType();
    return Types.FACTORY
        .builder()
        .addAll(row.getFieldList())
        .add("value", value)
        .uniquify()
        .build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Series(sole(inputs));
  }
}
