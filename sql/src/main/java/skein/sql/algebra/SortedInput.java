package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import skein.core.plan.SortKey;

/// The input of an aggregation, with the order that a subquery gave it. People count on
/// `string_agg(x, ',') FROM (SELECT ... ORDER BY y)` to keep that order, which parallel workers do
/// not, so it becomes the order of the call.
///
/// @param rows the columns of the input, perhaps followed by some that only `order` needs
public record SortedInput(RelNode rows, List<SortKey> order) {
  public static SortedInput of(RelNode input, List<Aggregation> aggregations) {
    return aggregations.stream().anyMatch(SortedInput::takesOrder)
        ? of(input)
        : new SortedInput(input, List.of());
  }

  private static boolean takesOrder(Aggregation aggregation) {
    return aggregation.function().listsRows()
        && aggregation.order().isEmpty()
        && !aggregation.distinct();
  }

  private static SortedInput of(RelNode node) {
    if (node instanceof Sort sort && !sort.collation.getKeys().isEmpty()) {
      return new SortedInput(sort, Algebra.order(sort));
    }
    SortedInput below =
        node instanceof Project || node instanceof Filter || node instanceof Sort
            ? of(node.getInput(0))
            : null;
    if (below == null || below.order.isEmpty()) {
      return new SortedInput(node, List.of());
    }
    if (!(node instanceof Project project)) {
      return new SortedInput(node.copy(node.getTraitSet(), List.of(below.rows)), below.order);
    }
    var columns = new ArrayList<>(project.getProjects());
    List<SortKey> order =
        below.order.stream()
            .map(key -> key.on(Algebra.column(columns, Rex.input(below.rows, key.column()))))
            .toList();
    return new SortedInput(Algebra.project(below.rows, columns, project.getVariablesSet()), order);
  }

  /// The call over [#rows], in their order unless it has one of its own.
  public Aggregation ordering(Aggregation aggregation) {
    Aggregation ordered = aggregation;
    for (SortKey key : takesOrder(aggregation) ? order : List.<SortKey>of()) {
      ordered = ordered.thenBy(Rex.input(rows, key.column()), key.descending(), key.nullsFirst());
    }
    return ordered;
  }
}
