package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Appends a column for each of the calls, which share a partition and an order. Keys and arguments
/// are positions in the input.
public final class Window extends SingleRel {
  private final List<Integer> partition;
  private final List<SortKey> order;
  private final List<WindowCall> calls;

  public Window(
      RelNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.partition = partition;
    this.order = order;
    this.calls = calls;
  }

  /// The rows of `input` whose number or rank in their partition is above `offset` and at most
  /// `last`.
  ///
  /// @param last null for no limit
  public static RelNode cut(
      RelNode input,
      List<Integer> partition,
      List<SortKey> order,
      WindowCall.Kind ranking,
      long offset,
      @Nullable Long last) {
    RelNode ranked = new Window(input, partition, order, List.of(WindowCall.ranking(ranking)));
    RexNode rank = Rex.inputs(ranked).getLast();
    var conditions = new ArrayList<RexNode>();
    if (offset > 0) {
      conditions.add(
          Rex.compare(
              Expr.Comparison.GREATER, rank, Rex.constant(Datum.of(offset), SqlType.BIGINT)));
    }
    if (last != null) {
      conditions.add(
          Rex.compare(
              Expr.Comparison.LESS_OR_EQUAL, rank, Rex.constant(Datum.of(last), SqlType.BIGINT)));
    }
    return Algebra.project(
        Algebra.filter(ranked, Rex.and(conditions), Set.of()), Rex.inputs(input), Set.of());
  }

  public List<Integer> partition() {
    return partition;
  }

  public List<SortKey> order() {
    return order;
  }

  public List<WindowCall> calls() {
    return calls;
  }

  @Override
  protected RelDataType deriveRowType() {
    var row = Types.FACTORY.builder().addAll(input.getRowType().getFieldList());
    calls.forEach(call -> row.add("window", Types.of(call.type())));
    return row.uniquify().build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Window(sole(inputs), partition, order, calls);
  }

  /// Calcite tells nodes apart by these.
  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("partition", partition)
        .item("order", order)
        .item("calls", calls);
  }
}
