package skein.sql.slice;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.sql.logical.Node;

/// The runtime filters on their way down to the scans, at one node of the plan.
///
/// Each says that a row is of no use unless a column is among the build keys of a join above. That
/// holds for a plain column through every operator but a limit or a write. Dropping such a row
/// below an outer join can at most add one in which the column is NULL, which is of no use either.
record RuntimeFilters(List<RuntimeFilter> pending) {
  static final RuntimeFilters NONE = new RuntimeFilters(List.of());

  /// Whether the join has no use for a probe row whose key is not among its build keys.
  static boolean canFilterBy(Node.Join join, JoinKey key) {
    return switch (join.kind()) {
      case INNER, RIGHT, LEFT_SEMI, RIGHT_SEMI, RIGHT_ANTI -> !key.nullsEqual();
      case LEFT, FULL, LEFT_ANTI, MARK, MARK_IN -> false;
    };
  }

  RuntimeFilters and(int id, int column) {
    var all = new ArrayList<>(pending);
    all.add(new RuntimeFilter(id, column));
    return new RuntimeFilters(all);
  }

  RuntimeFilters on(ImmutableBitSet columns) {
    return pending.isEmpty()
        ? this
        : new RuntimeFilters(pending.stream().filter(each -> columns.get(each.column())).toList());
  }

  /// Adds a filter on the column across from each filtered key, as a row there can match only rows
  /// that are of no use. IN is an exception, for it also asks whether there are any rows at all.
  RuntimeFilters acrossKeys(Node.Join join) {
    if (join.kind() == JoinKind.MARK_IN) {
      return this;
    }
    var all = new LinkedHashSet<>(pending);
    for (RuntimeFilter filter : pending) {
      for (JoinKey key : join.keys()) {
        if (key.probeColumn() == filter.column() || key.buildColumn() == filter.column()) {
          all.add(new RuntimeFilter(filter.id(), key.probeColumn()));
          all.add(new RuntimeFilter(filter.id(), key.buildColumn()));
        }
      }
    }
    return new RuntimeFilters(List.copyOf(all));
  }

  RuntimeFilters renamed(IntUnaryOperator column) {
    return new RuntimeFilters(
        pending.stream()
            .map(each -> new RuntimeFilter(each.id(), column.applyAsInt(each.column())))
            .toList());
  }
}
