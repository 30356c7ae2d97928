package skein.sql.rewrite;

import static skein.sql.rewrite.Relations.width;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalConditionalCorrelate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.WindowCall;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.EngineAggregate;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Types;
import skein.sql.algebra.Window;
import skein.sql.algebra.Write;

/// Joins a correlated subquery, through Calcite's top-down decorrelator. That evaluates the
/// subquery once for each distinct outer value, which it takes from a second copy of the outer
/// query.
final class Decorrelation {
  /// Copies of copies would make a plan grow exponentially with the levels of a query.
  private static final int MAX_COPIED_OPERATORS = 200;

  private Decorrelation() {}

  /// Whether the decorrelator can join the two, and with the right rows.
  static boolean suits(RelNode left, RelNode subquery) {
    return mayCopy(left) && knowsOperators(subquery);
  }

  static boolean mayCopy(RelNode relation) {
    return size(relation) <= MAX_COPIED_OPERATORS
        && isRepeatable(relation)
        && !aggregatesVary(relation);
  }

  /// Whether a value depends on the order in which rows come, as a list or a sum of floats does. A
  /// copy's value could then not be found among the original's.
  private static boolean aggregatesVary(RelNode relation) {
    return (relation instanceof Aggregate aggregate
            && aggregate.getAggCallList().stream()
                .anyMatch(
                    call ->
                        call.getAggregation() instanceof EngineAggregate own
                            && own.aggregate().dependsOnOrder(Types.sqlType(call.getType()))))
        || relation.getInputs().stream().anyMatch(Decorrelation::aggregatesVary);
  }

  private static int size(RelNode relation) {
    return 1 + relation.getInputs().stream().mapToInt(Decorrelation::size).sum();
  }

  /// Whether two copies of the relation can be made to give the same rows.
  static boolean isRepeatable(RelNode relation) {
    boolean varies =
        switch (relation) {
          case Write write -> !(write.action() instanceof Write.Checking);
          case Window window -> window.calls().stream().anyMatch(WindowCall::tellsPeersApart);
          // It may be endless but for a LIMIT, which cannot be given an order then.
          case Loop _ -> true;
          default -> Relations.isVolatile(relation);
        };
    return !varies && relation.getInputs().stream().allMatch(Decorrelation::isRepeatable);
  }

  private static boolean knowsOperators(RelNode subquery) {
    if (RelOptUtil.getVariablesUsed(subquery).isEmpty()) {
      return true;
    }
    boolean isKnown =
        switch (subquery) {
          case Filter _, Project _, Join _ -> !Relations.isVolatile(subquery);
          case Aggregate _, SetOp _, Correlate _ -> true;
          case Sort sort -> sort.offset == null && sort.fetch == null;
          default -> false;
        };
    return isKnown && subquery.getInputs().stream().allMatch(Decorrelation::knowsOperators);
  }

  /// The result stays correlated if it depends on a query further out, and is then decorrelated
  /// together with that.
  static RelNode join(
      JoinRelType type, RelNode left, RelNode subquery, OuterRow outer, RexNode test) {
    CorrelationId variable = left.getCluster().createCorrel();
    List<SqlType> row = Types.columns(left);
    RelNode right = outer.replace(subquery, column -> Rex.outer(variable, row, column));
    ImmutableBitSet used = RelOptUtil.correlationColumns(variable, right);
    RelNode repeatable = repeatable(left);
    RelNode correlate =
        type == JoinRelType.LEFT_MARK
            ? LogicalConditionalCorrelate.create(
                repeatable, right, List.of(), variable, used, type, test)
            : LogicalCorrelate.create(repeatable, right, List.of(), variable, used, type);
    if (!RelOptUtil.getVariablesUsed(correlate).isEmpty()) {
      return correlate;
    }
    return TopDownGeneralDecorrelator.decorrelateQuery(
        withoutShortcuts(correlate), Algebra.builder(left.getCluster()));
  }

  /// Both copies of the outer query must give the same rows, so a LIMIT gets a total order.
  static RelNode repeatable(RelNode relation) {
    RelNode node = Relations.mapInputs(relation, Decorrelation::repeatable);
    if (!(node instanceof Sort sort) || !isRepeatable(sort)) {
      return node;
    }
    var order = new ArrayList<>(sort.collation.getFieldCollations());
    IntStream.range(0, width(sort))
        .filter(column -> !sort.collation.getKeys().contains(column))
        .forEach(column -> order.add(new RelFieldCollation(column)));
    return LogicalSort.create(sort.getInput(), RelCollations.of(order), sort.offset, sort.fetch);
  }

  /// Keeps the decorrelator from shortcuts that can lose rows or conditions. It reads an outer
  /// value off an inner column that equals it, but forgets a second such equality; it lets an
  /// aggregate without keys return nothing unless that counts; and it ranks rows for an ORDER BY
  /// that has no LIMIT.
  private static RelNode withoutShortcuts(RelNode relation) {
    RelNode node = Relations.mapInputs(relation, Decorrelation::withoutShortcuts);
    if (RelOptUtil.getVariablesUsed(node).isEmpty()) {
      return node;
    }
    return switch (node) {
      case Filter filter ->
          LogicalFilter.create(
              filter.getInput(),
              Rex.and(
                  RelOptUtil.conjunctions(filter.getCondition()).stream()
                      .map(each -> RexUtil.containsCorrelation(each) ? Rex.isTrue(each) : each)
                      .toList()));
      case Aggregate aggregate -> withCount(aggregate);
      case Sort sort -> sort.getInput();
      default -> node;
    };
  }

  /// The projection below keeps the keys in place, as the decorrelator assumes.
  private static RelNode withCount(Aggregate aggregate) {
    var calls = new ArrayList<>(aggregate.getAggCallList());
    if (aggregate.getGroupCount() == 0) {
      calls.add(Algebra.COUNT_ROWS);
    }
    RelNode input = Relations.extend(aggregate.getInput(), List.of());
    RelNode counted =
        LogicalAggregate.create(input, List.of(), aggregate.getGroupSet(), null, calls);
    return LogicalProject.create(
        counted,
        List.of(),
        Rex.inputs(counted).subList(0, width(aggregate)),
        aggregate.getRowType(),
        Set.of());
  }
}
