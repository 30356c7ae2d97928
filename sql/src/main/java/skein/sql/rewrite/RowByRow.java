package skein.sql.rewrite;

import static skein.sql.rewrite.Relations.width;

import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import skein.core.plan.LoopKind;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Rex;

/// Joins any correlated subquery by running it for each outer row. Each operator that reads the
/// outer row is joined to it, so the subquery's tables are still read and hashed only once.
///
/// ```
/// Lateral join                        Loop over each row of t
///   t                                   Join
///   Limit                       =>        the row
///     Filter k = outer.k                  Limit
///       u                                   Join u.k = the row.k
/// ```
final class RowByRow {
  private final OuterRow outer;
  private final RelNode row;

  private RowByRow(OuterRow outer, RelNode row) {
    this.outer = outer;
    this.row = row;
  }

  /// @param test for a mark join, what is tested of each row of the subquery
  static RelNode join(
      JoinRelType type, RelNode left, RelNode subquery, OuterRow outer, RexNode test) {
    int loopId = Loop.newId(left);
    RelNode row = Loop.workingRows(loopId, left);
    RelNode body = Algebra.join(type, row, new RowByRow(outer, row).bind(subquery), test, Set.of());
    return new Loop(loopId, LoopKind.EACH_ROW, left, body);
  }

  private RelNode bind(RelNode relation) {
    RelNode node = Relations.mapInputs(relation, this::bind);
    return switch (node) {
      case Project project when project.getProjects().stream().anyMatch(outer::isUsedBy) ->
          Relations.project(
              withRow(project.getInput()),
              project.getProjects().stream().map(each -> bind(each, project.getInput())).toList());
      case Filter filter when outer.isUsedBy(filter.getCondition()) ->
          Relations.select(
              LogicalFilter.create(
                  withRow(filter.getInput()), bind(filter.getCondition(), filter.getInput())),
              IntStream.range(0, width(filter)));
      case Join join when outer.isUsedBy(join.getCondition()) -> bind(join);
      case Correlate waiting ->
          join(
              waiting.getJoinType(),
              waiting.getLeft(),
              waiting.getRight(),
              new OuterRow(Set.of(waiting.getCorrelationId())),
              waiting.getCondition());
      default -> node;
    };
  }

  private RelNode bind(Join join) {
    int leftWidth = width(join.getLeft());
    int added = width(row);
    RexNode condition = bind(RexUtil.shift(join.getCondition(), leftWidth, added), join.getLeft());
    RelNode joined =
        Algebra.join(
            join.getJoinType(), withRow(join.getLeft()), join.getRight(), condition, Set.of());
    return Relations.select(
        joined,
        IntStream.range(0, width(join))
            .map(column -> column < leftWidth ? column : column + added));
  }

  /// The expression as it reads [#withRow] of `input`.
  private RexNode bind(RexNode expression, RelNode input) {
    return outer.replace(expression, column -> RexUtil.shift(Rex.input(row, column), width(input)));
  }

  private RelNode withRow(RelNode input) {
    return Algebra.join(JoinRelType.INNER, input, row, Rex.TRUE, Set.of());
  }
}
