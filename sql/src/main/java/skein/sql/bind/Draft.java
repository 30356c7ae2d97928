package skein.sql.bind;

import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError.Position;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;

/// A query whose columns still lack their last projection. That leaves a set operation or an INSERT
/// free to choose the type of a column such as `NULL`.
///
/// @param outputs each is a column of `rows`, or else a literal or a parameter
record Draft(RelNode rows, List<String> names, List<Operand> outputs) {
  static Draft of(RelNode rows, List<String> names, Position at) {
    return new Draft(
        rows,
        names,
        Rex.inputs(rows).stream().<Operand>map(column -> new Operand.Typed(column, at)).toList());
  }

  BoundQuery finish(Coercions coercions) {
    return new BoundQuery(project(outputs.stream().map(coercions::settle).toList()), names);
  }

  /// @param columns the outputs, converted
  RelNode project(List<RexNode> columns) {
    return project(rows, columns);
  }

  static RelNode project(RelNode rows, List<RexNode> columns) {
    return columns.equals(Rex.inputs(rows)) ? rows : Algebra.project(rows, columns, Set.of());
  }
}
