package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;
import skein.core.plan.SortKey;

/// An operator's input, with the order that a subquery or a set-returning function gave it. SQL
/// does not promise that order, but people count on `string_agg(x, ',') FROM (SELECT ... ORDER BY
/// y)` to keep it. Parallel workers do not, so it becomes the operator's own.
///
/// @param rows the columns of the input, perhaps followed by some that only `order` needs
public record SortedInput(RelNode rows, List<SortKey> order) {
  public static SortedInput of(RelNode input, List<Aggregation> aggregations) {
    return aggregations.stream().anyMatch(SortedInput::takesOrder) ? of(input) : unordered(input);
  }

  private static boolean takesOrder(Aggregation aggregation) {
    return aggregation.function().listsRows()
        && aggregation.order().isEmpty()
        && !aggregation.distinct();
  }

  public static SortedInput of(RelNode node) {
    return switch (node) {
      case Sort sort when !sort.collation.getKeys().isEmpty() ->
          new SortedInput(sort, Algebra.order(sort));
      case Series series -> numbered(series);
      case Sort _, Filter _, Project _, Correlate _ -> {
        SortedInput below = of(node.getInputs().getLast());
        yield below.order.isEmpty() ? unordered(node) : below.under(node);
      }
      default -> unordered(node);
    };
  }

  public static SortedInput unordered(RelNode rows) {
    return new SortedInput(rows, List.of());
  }

  private static SortedInput numbered(Series series) {
    var numbered = new Series(series.getInput(), series.generators().withPosition());
    int position = numbered.getRowType().getFieldCount() - 1;
    return new SortedInput(numbered, List.of(SortKey.ascending(position)));
  }

  /// `node`, with these rows as its last input.
  private SortedInput under(RelNode node) {
    if (node instanceof Project project) {
      var columns = new ArrayList<>(project.getProjects());
      List<SortKey> keys =
          order.stream()
              .map(key -> key.on(Algebra.column(columns, Rex.input(rows, key.column()))))
              .toList();
      return new SortedInput(Algebra.project(rows, columns, project.getVariablesSet()), keys);
    }
    var inputs = new ArrayList<>(node.getInputs());
    inputs.set(inputs.size() - 1, rows);
    RelNode copy = node.copy(node.getTraitSet(), inputs);
    int before = copy.getRowType().getFieldCount() - rows.getRowType().getFieldCount();
    return new SortedInput(copy, order.stream().map(key -> key.on(before + key.column())).toList());
  }

  /// OFFSET and LIMIT without ORDER BY. Rows keep their order by themselves, unless they are
  /// computed for many outer rows at once.
  public static RelNode cut(RelNode input, long offset, @Nullable Long count) {
    SortedInput sorted = of(input);
    return sorted.order.isEmpty() || RelOptUtil.getVariablesUsed(input).isEmpty()
        ? Algebra.sort(input, List.of(), offset, count)
        : Algebra.project(
            Algebra.sort(sorted.rows, sorted.order, offset, count), Rex.inputs(input), Set.of());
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
