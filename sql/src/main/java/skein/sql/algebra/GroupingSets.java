package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Builds a GROUP BY with several sets of keys, reading its input once. Each row is repeated for
/// each set, with NULL for the keys that the set lacks.
///
/// ```
/// Aggregate by a, CASE WHEN set = 0 THEN b END, set
///   Join
///     input
///     Values of set: 0, 1
/// ```
///
/// @param sets positions of keys
public record GroupingSets(Algebra algebra, List<RexNode> keys, List<Set<Integer>> sets) {
  /// The keys, the number of the set, and then the aggregations.
  public RelNode over(RelNode input, List<Aggregation> aggregations, Set<CorrelationId> variables) {
    var columns = new ArrayList<>(keys);
    UnaryOperator<RexNode> column =
        value ->
            Rex.valueOf(value) != null
                ? value
                : Rex.input(Algebra.column(columns, value), Rex.type(value));
    List<Aggregation> moved =
        aggregations.stream().map(aggregation -> aggregation.map(column)).toList();
    RelNode repeated =
        Algebra.join(
            JoinRelType.INNER,
            Algebra.project(input, columns, variables),
            numbers(_ -> true),
            Rex.TRUE,
            Set.of());
    RexNode set = Rex.inputs(repeated).getLast();
    var masked = new ArrayList<RexNode>();
    for (int key = 0; key < keys.size(); key++) {
      RexNode value = Rex.input(repeated, key);
      masked.add(Rex.caseWhen(List.of(has(set, key), value, Rex.constant(null, Rex.type(value)))));
    }
    masked.add(set);
    RelNode groups = Algebra.aggregate(repeated, masked, moved, Set.of());
    return sets.stream().anyMatch(Set::isEmpty) ? withTotals(groups, aggregations) : groups;
  }

  /// Whether the set with the number `set` has a key.
  public RexNode has(RexNode set, int key) {
    List<RexNode> having = numbersOf(members -> members.contains(key));
    return having.size() == sets.size() ? Rex.TRUE : Rex.inList(set, having);
  }

  /// A set without keys has a row even if the input has none.
  private RelNode withTotals(RelNode groups, List<Aggregation> aggregations) {
    List<RexNode> outputs = Rex.inputs(groups);
    RexNode set = outputs.get(keys.size());
    RexNode total = Rex.input(outputs.size(), SqlType.INTEGER);
    RelNode joined =
        Algebra.join(
            JoinRelType.FULL,
            groups,
            numbers(Set::isEmpty),
            Rex.compare(Expr.Comparison.EQUAL, set, total),
            Set.of());
    outputs.set(keys.size(), Rex.coalesce(List.of(set, total)));
    for (int index = 0; index < aggregations.size(); index++) {
      Aggregation aggregation = aggregations.get(index);
      Datum ofNoRows = aggregation.function().ofNoRows();
      if (ofNoRows != null) {
        int column = keys.size() + 1 + index;
        outputs.set(
            column,
            Rex.coalesce(List.of(outputs.get(column), Rex.constant(ofNoRows, aggregation.type()))));
      }
    }
    return Algebra.project(joined, outputs, Set.of());
  }

  private RelNode numbers(Predicate<Set<Integer>> wanted) {
    return algebra.values(
        List.of(SqlType.INTEGER), numbersOf(wanted).stream().map(List::of).toList());
  }

  private List<RexNode> numbersOf(Predicate<Set<Integer>> wanted) {
    return IntStream.range(0, sets.size())
        .filter(set -> wanted.test(sets.get(set)))
        .mapToObj(set -> Rex.constant(Datum.of(set), SqlType.INTEGER))
        .toList();
  }
}
