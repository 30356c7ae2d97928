package skein.sql.bind;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError.Position;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;

/// A query whose columns still lack their last projection. That leaves a set operation or an INSERT
/// free to choose the type of a column such as `NULL`.
///
/// @param outputs each is a column of `rows`, or else a literal or a parameter
/// @param locks what is left for an enclosing query to lock
record Draft(RelNode rows, List<String> names, List<Operand> outputs, List<Writes.Lock> locks) {
  static Draft of(RelNode rows, List<String> names, Position at) {
    return new Draft(
        rows,
        names,
        Rex.inputs(rows).stream().<Operand>map(column -> new Operand.Typed(column, at)).toList(),
        List.of());
  }

  BoundQuery finish(Coercions coercions) {
    var columns = new ArrayList<>(Lists.transform(outputs, coercions::settle));
    List<Writes.Lock> carried = RowLocks.carry(locks, rows, columns);
    return new BoundQuery(project(columns), names, carried);
  }

  /// @param columns the outputs, converted
  RelNode project(List<RexNode> columns) {
    return project(rows, columns);
  }

  static RelNode project(RelNode rows, List<RexNode> columns) {
    return columns.equals(Rex.inputs(rows)) ? rows : Algebra.project(rows, columns, Set.of());
  }
}
