package skein.sql.bind;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.core.plan.SortKey;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;

/// Computes the volatile items of a SELECT after its ORDER BY and LIMIT, as PostgreSQL does. So
/// `nextval` numbers the rows in their order.
final class VolatileOutputs {
  private VolatileOutputs() {}

  /// @param rows the items, followed by the other keys
  static RelNode sort(RelNode rows, List<SortKey> keys, long offset, @Nullable Long limit) {
    if (!(rows instanceof Project items)
        || !items.getVariablesSet().isEmpty()
        || items.getProjects().stream().allMatch(RexUtil::isDeterministic)) {
      return Algebra.sort(rows, keys, offset, limit);
    }
    List<RexNode> early = Rex.inputs(items.getInput());
    var late = new ArrayList<>(items.getProjects());
    var moved = new ArrayList<SortKey>();
    for (SortKey key : keys) {
      RexNode value = late.get(key.column());
      int column =
          value instanceof RexInputRef input ? input.getIndex() : Algebra.column(early, value);
      late.set(key.column(), Rex.input(column, Rex.type(value)));
      moved.add(key.on(column));
    }
    if (late.stream().allMatch(RexUtil::isDeterministic)) {
      return Algebra.sort(rows, keys, offset, limit);
    }
    RelNode sorted =
        Algebra.sort(Algebra.project(items.getInput(), early, Set.of()), moved, offset, limit);
    return Algebra.project(keepingOrder(sorted), late, Set.of());
  }

  /// The optimizer would drop an ORDER BY that no LIMIT needs.
  static RelNode keepingOrder(RelNode rows) {
    return rows instanceof Sort sort && sort.fetch == null
        ? LogicalSort.create(
            sort.getInput(),
            sort.collation,
            sort.offset,
            Rex.BUILDER.makeBigintLiteral(BigDecimal.valueOf(Long.MAX_VALUE)))
        : rows;
  }
}
