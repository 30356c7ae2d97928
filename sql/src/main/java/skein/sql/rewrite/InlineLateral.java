package skein.sql.rewrite;

import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Series;

/// Computes a lateral relation that starts from no table directly on the rows of the left side.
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
    return !mayDropRows && isOnlySeries(right)
        ? inlineKeepingRows(right)
        : onLeft(right, mayDropRows);
  }

  private @Nullable RelNode onLeft(RelNode right, boolean mayDropRows) {
    if (Relations.isOneRow(right)) {
      return left;
    }
    boolean isPossible =
        switch (right) {
          case Project _ -> true;
          case Filter _, Series _ -> mayDropRows;
          case Join join ->
              mayDropRows
                  && (join.getJoinType() == JoinRelType.INNER
                      || join.getJoinType() == JoinRelType.LEFT)
                  && !outer.isUsedBy(join.getRight())
                  && !hasVolatile(join.getRight());
          default -> false;
        };
    RelNode input = isPossible ? onLeft(right.getInput(0), mayDropRows) : null;
    if (input == null) {
      return null;
    }
    return switch (right) {
      case Project project -> project(project, input);
      case Filter filter -> LogicalFilter.create(input, rebind(filter.getCondition()));
      case Join join ->
          Algebra.join(
              join.getJoinType(), input, join.getRight(), rebind(join.getCondition()), Set.of());
      default -> right.copy(right.getTraitSet(), List.of(input));
    };
  }

  private static boolean hasVolatile(RelNode relation) {
    return Relations.isVolatile(relation)
        || relation.getInputs().stream().anyMatch(InlineLateral::hasVolatile);
  }

  /// Whether the relation is just the generated columns of one [Series] over one row. They are all
  /// NULL in the row that it makes of nothing, as a LEFT JOIN wants.
  private static boolean isOnlySeries(RelNode relation) {
    return relation instanceof Project project
        && project.getInput() instanceof Series series
        && series.getInput() instanceof Project arguments
        && Relations.isOneRow(arguments.getInput())
        && project.getProjects().stream()
            .allMatch(
                each ->
                    each instanceof RexInputRef column
                        && column.getIndex() >= Relations.width(arguments));
  }

  private RelNode inlineKeepingRows(RelNode right) {
    var series = (Series) right.getInput(0);
    RelNode arguments = project((Project) series.getInput(), left);
    return project((Project) right, new Series(arguments, series.generators().keepingEmpty()));
  }

  private RelNode project(Project project, RelNode input) {
    List<RexNode> columns = Rex.inputs(left);
    project.getProjects().forEach(expression -> columns.add(rebind(expression)));
    return Relations.project(input, columns);
  }

  private RexNode rebind(RexNode expression) {
    return outer.replace(
        RexUtil.shift(expression, Relations.width(left)), column -> Rex.input(left, column));
  }
}
