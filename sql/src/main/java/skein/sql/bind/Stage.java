package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Types;

/// The row that one operator's expressions read.
final class Stage {
  private final Algebra algebra;
  private final List<SqlType> types;

  /// Null for the row of a join, which exists only within that operator.
  private @Nullable RelNode input;

  private @Nullable CorrelationId variable;

  Stage(Algebra algebra, RelNode input) {
    this(algebra, Types.columns(input));
    this.input = input;
  }

  Stage(Algebra algebra, List<SqlType> types) {
    this.algebra = algebra;
    this.types = new ArrayList<>(types);
  }

  /// The row of a join of this one and `right`.
  Stage followedBy(RelNode right) {
    var joined = new Stage(algebra, types);
    joined.types.addAll(Types.columns(right));
    return joined;
  }

  RelNode input() {
    return requireNonNull(input);
  }

  int width() {
    return types.size();
  }

  RexNode column(int index) {
    return Rex.input(index, types.get(index));
  }

  /// A column as a subquery sees it.
  RexNode correlated(int index) {
    if (variable == null) {
      variable = algebra.newVariable();
    }
    return Rex.outer(variable, types, index);
  }

  /// The variable through which subqueries read the row, if any does.
  Set<CorrelationId> variables() {
    return variable == null ? Set.of() : Set.of(variable);
  }

  /// The operator that returns `values` and then all columns of its input.
  RelNode prepend(List<RexNode> values) {
    var columns = new ArrayList<>(values);
    columns.addAll(Rex.inputs(input()));
    return Algebra.project(input(), columns, variables());
  }

  boolean canAppend(RexNode value) {
    return input != null && (variable == null || RexUtil.SubQueryFinder.find(value) == null);
  }

  /// Computes `value` below the operator, once for each row, and returns its column.
  ///
  /// @return null if that cannot be done
  @Nullable RexNode append(RexNode value) {
    if (!canAppend(value)) {
      return null;
    }
    List<RexNode> columns = Rex.inputs(input());
    columns.add(value);
    input = Algebra.project(input(), columns, Set.of());
    types.add(Rex.type(value));
    return column(types.size() - 1);
  }
}
