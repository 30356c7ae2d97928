package skein.engine.join;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;

/// A [JoinKind#MARK_IN] join over partitions. One partition cannot tell false from NULL, so it only
/// marks the matches, and a projection settles the rest.
///
/// @param hasNullKey whether the build side, which is not empty, holds a NULL
record PartitionedIn(PlanNode.Join plan, boolean hasNullKey) {
  /// Returns the plan's outputs, and then the probe key.
  PlanNode.Join join() {
    var columns = new ArrayList<>(plan.outputs());
    columns.add(plan.keys().getFirst().probeColumn());
    return Joins.as(plan, JoinKind.MARK, columns);
  }

  /// The plan's outputs, from those of [#join].
  List<Expr> outputs() {
    List<SqlType> types = join().types();
    Expr unknown = new Expr.Constant(null, SqlType.BOOLEAN);
    Expr keyIsNull = new Expr.IsNull(new Expr.Input(types.size() - 1, types.getLast()));
    Expr unmatched = hasNullKey ? unknown : new Expr.And(List.of(keyIsNull, unknown));
    var outputs = new ArrayList<Expr>();
    for (int column : plan.outputs()) {
      Expr value = new Expr.Input(outputs.size(), types.get(outputs.size()));
      outputs.add(
          column == Joins.markColumn(plan) ? new Expr.Or(List.of(value, unmatched)) : value);
    }
    return outputs;
  }
}
