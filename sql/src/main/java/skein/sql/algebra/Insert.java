package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import skein.core.catalog.Table;
import skein.core.type.SqlType;

/// Stores its input, which has the columns of the target, and returns the number of rows.
public final class Insert extends SingleRel {
  private final Table target;

  Insert(RelNode input, Table target) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.target = target;
    this.rowType = Types.row(List.of(SqlType.BIGINT));
  }

  public Table target() {
    return target;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Insert(sole(inputs), target);
  }
}
