package skein.sql.rewrite;

import static skein.sql.rewrite.Relations.width;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import skein.core.plan.WindowCall;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Window;
import skein.sql.algebra.Windows;

/// A FULL JOIN with a subquery in its condition, whose sides may be read only once. Each side is
/// numbered and gets a row of NULLs, which is the partner of the rows that match none.
///
/// ```
/// Filter: the pair matches, or has one row of NULLs and a row that matches nowhere
///   Window by each side's number: whether any pair matches
///     Project the condition
///       Join all pairs
/// ```
final class FullJoinOfPairs {
  private FullJoinOfPairs() {}

  static RelNode of(Join join, Function<Project, RelNode> removeSubqueries) {
    int width = width(join);
    RelNode pairs = pairs(join.getLeft(), join.getRight());
    RexNode hasLeft = Rex.isNotNull(Rex.input(pairs, width));
    RexNode hasRight = Rex.isNotNull(Rex.input(pairs, width + 1));
    List<RexNode> columns = Rex.inputs(pairs);
    columns.add(Rex.isTrue(Rex.onlyIf(Rex.and(List.of(hasLeft, hasRight)), join.getCondition())));
    RelNode tested =
        removeSubqueries.apply((Project) Algebra.project(pairs, columns, join.getVariablesSet()));

    RexNode matches = Rex.input(tested, width + 2);
    var anyMatch = new Aggregation(AggregateFunction.BOOL_OR, matches, false, null);
    var windows = new Windows(width(tested));
    List<RexNode> bySide =
        IntStream.of(width, width + 1)
            .mapToObj(number -> new Windows.Keys(List.of(number), List.of()))
            .map(keys -> windows.add(keys, anyMatch, WindowCall.Frame.DEFAULT))
            .toList();
    RelNode judged = windows.over(tested, Set.of(), bySide);
    RexNode isLoneLeft =
        Rex.and(List.of(hasLeft, Rex.not(hasRight), Rex.not(Rex.input(judged, width + 3))));
    RexNode isLoneRight =
        Rex.and(List.of(hasRight, Rex.not(hasLeft), Rex.not(Rex.input(judged, width + 4))));
    RelNode kept =
        Algebra.filter(judged, Rex.or(List.of(matches, isLoneLeft, isLoneRight)), Set.of());
    return Relations.select(kept, IntStream.range(0, width));
  }

  /// The columns of both sides, and then their numbers.
  private static RelNode pairs(RelNode left, RelNode right) {
    RelNode pairs =
        Algebra.join(JoinRelType.INNER, numbered(left), numbered(right), Rex.TRUE, Set.of());
    List<RexNode> columns = Rex.inputs(pairs);
    RexNode leftNumber = columns.remove(width(left));
    columns.add(columns.size() - 1, leftNumber);
    return Relations.project(pairs, columns);
  }

  private static RelNode numbered(RelNode side) {
    List<WindowCall> number = List.of(WindowCall.ranking(WindowCall.Kind.ROW_NUMBER));
    RelNode rows = new Window(side, List.of(), List.of(), number);
    return Algebra.withRowOfNulls(Relations.extend(rows, List.of()));
  }
}
