package skein.sql.rewrite;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Series;

/// Computes a lateral relation that reads no table directly on the rows of the left side.
///
/// ```
/// Lateral join                       Series 1, t.n
///   t                           =>     t
///   Series 1, outer.n
/// ```
record InlineLateral(RelNode left, OuterRow outer) {
  /// The left columns and then those of `right`, or null if that is of another form.
  ///
  /// @param mayDropRows whether a left row for which `right` has none is to be dropped
  @Nullable RelNode inline(RelNode right, boolean mayDropRows) {
    if (Relations.isOneRow(right)) {
      return left;
    }
    boolean isPossible =
        right instanceof Project
            || (mayDropRows && (right instanceof Filter || right instanceof Series));
    RelNode input = isPossible ? inline(right.getInput(0), mayDropRows) : null;
    if (input == null) {
      return null;
    }
    return switch (right) {
      case Project project -> {
        List<RexNode> columns = Rex.inputs(left);
        project.getProjects().forEach(expression -> columns.add(rebind(expression)));
        yield Relations.project(input, columns);
      }
      case Filter filter -> LogicalFilter.create(input, rebind(filter.getCondition()));
      default -> right.copy(right.getTraitSet(), List.of(input));
    };
  }

  private RexNode rebind(RexNode expression) {
    return outer.replace(
        RexUtil.shift(expression, Relations.width(left)), column -> Rex.input(left, column));
  }
}
