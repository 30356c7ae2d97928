package skein.sql.optimizer;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph;
import skein.sql.logical.Node;

/// A relation whose joins have not been ordered yet, since more may be added. Its projections wait
/// too, so that the joins of a view or a subquery in FROM are ordered with those around it.
///
/// @param outputs the relation's columns, computed from those of the graph
/// @param notNull the graph's columns that hold no NULL
record OpenJoin(JoinGraph graph, List<Expr> outputs, ImmutableBitSet notNull) {
  static OpenJoin of(Node node, List<Expr> outputs, ImmutableBitSet notNull) {
    return new OpenJoin(JoinGraph.of(node), outputs, notNull);
  }

  OpenJoin withOutputs(List<Expr> newOutputs) {
    return new OpenJoin(graph, newOutputs, notNull);
  }

  OpenJoin withGraph(JoinGraph newGraph) {
    return new OpenJoin(newGraph, outputs, notNull);
  }

  /// Whether it is one row of constants.
  boolean isConstantRow() {
    return graph.conditions().isEmpty()
        && graph.operands().size() == 1
        && graph.operands().getFirst().node() instanceof Node.Values values
        && values.rows().size() == 1
        && outputs.stream().allMatch(Expr.Constant.class::isInstance);
  }

  /// Adds to [#notNull] those of `ids` that hold a value which is never NULL.
  ImmutableBitSet notNullWith(List<Integer> ids, List<Expr> values) {
    var known = notNull.rebuild();
    for (int index = 0; index < ids.size(); index++) {
      if (Expressions.isNeverNull(values.get(index), notNull)) {
        known.set(ids.get(index));
      }
    }
    return known.build();
  }
}
