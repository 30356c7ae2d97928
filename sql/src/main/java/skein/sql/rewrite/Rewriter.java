package skein.sql.rewrite;

import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.rules.AggregateExpandDistinctAggregatesRule;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rel.rules.FilterSortTransposeRule;
import org.apache.calcite.rel.rules.UnionToDistinctRule;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.LoopKind;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Series;
import skein.sql.algebra.Source;
import skein.sql.algebra.Window;
import skein.sql.joins.JoinGraph;

/// Removes subqueries, and then applies the other rewrites in one pass from the root down, which is
/// the way that filters travel.
public final class Rewriter {
  // Naming these one by one spares loading the hundreds in CoreRules.
  private static final RelOptRule FILTER_MERGE = FilterMergeRule.Config.DEFAULT.toRule();
  private static final RelOptRule FILTER_PROJECT =
      FilterProjectTransposeRule.Config.DEFAULT.toRule();
  private static final RelOptRule FILTER_JOIN = FilterIntoJoinRuleConfig.DEFAULT.toRule();
  private static final RelOptRule FILTER_AGGREGATE =
      FilterAggregateTransposeRule.Config.DEFAULT.toRule();
  private static final RelOptRule FILTER_SET_OPERATION =
      FilterSetOpTransposeRule.Config.DEFAULT.toRule();
  private static final RelOptRule FILTER_SORT = FilterSortTransposeRule.Config.DEFAULT.toRule();
  private static final RelOptRule JOIN_CONDITION = JoinConditionPushRuleConfig.DEFAULT.toRule();
  private static final RelOptRule UNION_DISTINCT = UnionToDistinctRule.Config.DEFAULT.toRule();
  private static final RelOptRule AGGREGATE_DISTINCT =
      AggregateExpandDistinctAggregatesRule.Config.JOIN.toRule();

  private final RelBuilder builder;

  private Rewriter(RelBuilder builder) {
    this.builder = builder;
  }

  public static RelNode rewrite(RelNode statement) {
    return new Rewriter(Algebra.builder(statement.getCluster()))
        .descend(RemoveSubqueries.from(statement));
  }

  private RelNode descend(RelNode relation) {
    RelNode node = relation;
    for (RelNode next = step(node); !next.equals(node); next = step(node)) {
      node = next;
    }
    return Relations.mapInputs(node, this::descend);
  }

  private RelNode step(RelNode node) {
    return switch (node) {
      case Filter filter when !Relations.isVolatile(filter) -> pushDown(filter);
      case Join join when isWorthPushingInto(join) && !Relations.isVolatile(join) ->
          fire(JOIN_CONDITION, join);
      case Aggregate aggregate when aggregate.containsDistinctCall() ->
          fire(AGGREGATE_DISTINCT, aggregate);
      case Union union -> union.all ? union : fire(UNION_DISTINCT, union);
      case SetOp operation -> CountSetOperation.expand(operation);
      default -> node;
    };
  }

  private RelNode pushDown(Filter filter) {
    RelNode input = filter.getInput();
    if (Relations.isVolatile(input)) {
      return filter;
    }
    return switch (input) {
      case Filter _ -> fire(FILTER_MERGE, filter, input);
      case Project _ -> fire(FILTER_PROJECT, filter, input);
      case Join join when isWorthPushingInto(join) -> fire(FILTER_JOIN, filter, input);
      case Aggregate groups when groups.getGroupCount() > 0 ->
          fire(FILTER_AGGREGATE, filter, input);
      case SetOp _ -> fire(FILTER_SET_OPERATION, filter, input);
      case Sort sort when sort.offset == null && sort.fetch == null ->
          fire(FILTER_SORT, filter, input);
      // A condition on a window's partition keeps or drops whole partitions.
      case Window window ->
          Relations.pushIntoFirstInput(filter, ImmutableBitSet.of(window.partition()));
      case Series series ->
          Relations.pushIntoFirstInput(
              filter, ImmutableBitSet.range(Relations.width(series.getInput())));
      case Loop loop when loop.kind() == LoopKind.EACH_ROW ->
          Relations.pushIntoFirstInput(
              filter, ImmutableBitSet.range(Relations.width(loop.getLeft())));
      default -> filter;
    };
  }

  /// The conditions of inner joins of plain tables are placed when those joins are ordered.
  private static boolean isWorthPushingInto(RelNode node) {
    return plainTables(node) > JoinGraph.MAX_OPERANDS;
  }

  /// How many tables the node joins; too many to order together if it does anything else.
  private static int plainTables(RelNode node) {
    if (node instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      return plainTables(join.getLeft()) + plainTables(join.getRight());
    }
    return node instanceof Source ? 1 : JoinGraph.MAX_OPERANDS + 1;
  }

  private RelNode fire(RelOptRule rule, RelNode... matched) {
    return RuleFiring.fire(rule, builder, matched);
  }
}
