package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;

/// A relation without inputs.
public final class Source extends AbstractRelNode {
  /// Where the rows come from.
  public sealed interface Origin {}

  /// A table's columns, followed by the first of the hidden ones or by all.
  public record Stored(Table table, String alias) implements Origin {
    public static final List<Column> HIDDEN_COLUMNS =
        List.of(Column.SEGMENT_ID, Column.ROW_ID, Column.TABLE_ID);
  }

  /// Rows of expressions that have one value throughout a statement.
  public record Rows(List<List<RexNode>> rows) implements Origin {}

  /// A CSV file, or rows that the coordinator supplies.
  public record Outside(PlanNode.External node) implements Origin {}

  /// The rows of the present round of a [Loop].
  public record Working(int loopId) implements Origin {}

  private final Origin origin;

  Source(RelOptCluster cluster, Origin origin, List<SqlType> types) {
    this(cluster, origin, Types.row(types));
  }

  Source(RelOptCluster cluster, Origin origin, RelDataType rowType) {
    super(cluster, cluster.traitSet());
    this.origin = origin;
    this.rowType = rowType;
  }

  public Origin origin() {
    return origin;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return this;
  }

  /// Calcite takes nodes with equal terms for the same node.
  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("source", getId());
  }
}
