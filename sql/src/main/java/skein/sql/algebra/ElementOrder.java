package skein.sql.algebra;

import java.util.ArrayList;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Generators;

/// Keeps the order of a set-returning function's rows for the aggregates that list them. SQL does
/// not promise that, but queries such as `ARRAY(SELECT … FROM unnest(a))` count on it.
final class ElementOrder {
  private ElementOrder() {}

  static boolean mattersTo(Aggregation aggregation) {
    return aggregation.function().listsRows()
        && aggregation.order().isEmpty()
        && !aggregation.distinct();
  }

  /// The rows with their positions as a last column; null unless they come from one function alone.
  static @Nullable RelNode numbered(RelNode rows) {
    if (rows instanceof Series series) {
      Generators generators = series.generators();
      boolean hasOneInputRow =
          series.getInput() instanceof Project arguments
              && Types.columns(arguments.getInput()).isEmpty();
      return hasOneInputRow
          ? new Series(
              series.getInput(), new Generators(generators.each(), true, generators.keepsEmpty()))
          : null;
    }
    RelNode input =
        (rows instanceof Project || rows instanceof Filter) ? numbered(rows.getInput(0)) : null;
    if (input == null || !rows.getVariablesSet().isEmpty()) {
      return null;
    }
    if (rows instanceof Filter filter) {
      return Algebra.filter(input, filter.getCondition(), Set.of());
    }
    var columns = new ArrayList<>(((Project) rows).getProjects());
    columns.add(Rex.inputs(input).getLast());
    return Algebra.project(input, columns, Set.of());
  }
}
