package skein.sql.joins;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.PlanNode.Phase;
import skein.sql.estimate.Estimator;
import skein.sql.expression.Expressions;
import skein.sql.hint.Hints;
import skein.sql.logical.Columns;
import skein.sql.logical.Computations;
import skein.sql.logical.Measures;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Measure;

/// Turns join graphs into nodes.
public record JoinPlanner(Columns columns, Estimator estimator, Hints hints) {
  /// @param needed the columns that are read of the result
  public Node plan(JoinGraph graph, ImmutableBitSet needed) {
    if (graph.operands().size() == 1) {
      return Node.filter(graph.operands().getFirst().node(), graph.conditions());
    }
    Predicates predicates = predicates(graph, needed);
    Node joined = cheapest(predicates, new JoinSizes(predicates, estimator, hints));
    return isContradictory(graph) ? Node.filter(joined, List.of(Expressions.FALSE)) : joined;
  }

  /// Groups the result of `graph`.
  ///
  /// @param keys computes the group keys, which have the ids `keyIds`
  /// @param keyColumns the columns of the graph that the keys are, or are computed from
  public Node planGroups(
      JoinGraph graph,
      Computations keys,
      List<Integer> keyIds,
      ImmutableBitSet keyColumns,
      List<Measure> measures) {
    ImmutableBitSet needed = keyColumns.union(Measures.columns(measures));
    if (graph.operands().size() == 1 || hints.concernsJoins() || isContradictory(graph)) {
      return new Node.Aggregate(keys.over(plan(graph, needed)), Phase.SINGLE, keyIds, measures);
    }
    Predicates predicates = predicates(graph, needed);
    var sizes = new JoinSizes(predicates, estimator, hints);
    EagerAggregation.Rest rest =
        new EagerAggregation(predicates, sizes, methods(), keyColumns, measures).apply();
    return rest == null
        ? new Node.Aggregate(keys.over(cheapest(predicates, sizes)), Phase.SINGLE, keyIds, measures)
        : new Node.Aggregate(
            keys.over(plan(rest.graph(), needed)), Phase.SINGLE, keyIds, rest.measures());
  }

  private static boolean isContradictory(JoinGraph graph) {
    return graph.conditions().contains(Expressions.FALSE);
  }

  private Predicates predicates(JoinGraph graph, ImmutableBitSet needed) {
    return new Predicates(
        LeftToAntiJoin.apply(MarkToSemiJoin.apply(graph, needed), needed), columns);
  }

  private Node cheapest(Predicates predicates, JoinSizes sizes) {
    JoinSearch.Tree tree = new JoinSearch(predicates, sizes, hints).cheapest(predicates.all());
    return new JoinBuilder(predicates, sizes, methods()).build(tree);
  }

  private JoinMethods methods() {
    return new JoinMethods(columns, estimator, hints);
  }
}
