package skein.sql.rewrite;

import static java.util.Objects.requireNonNull;
import static skein.sql.rewrite.Relations.replaceInputs;
import static skein.sql.rewrite.Relations.width;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Types;
import skein.sql.rewrite.LiftCorrelatedFilters.Lifted;

/// Turns subqueries and LATERAL into joins. Each subquery is joined to the input of the node that
/// holds it, and its expression then reads the joined columns: a mark for EXISTS, IN and ANY, and
/// the results of an aggregate for a scalar subquery.
final class RemoveSubqueries extends RexShuttle {
  private final OuterRow outer;
  private final LiftCorrelatedFilters lifter;
  private final RelNode input;

  /// What a row must meet to reach the expression that is being visited. None holds a subquery.
  private List<RexNode> guards = List.of();

  /// The input, with the subqueries met so far joined to its right.
  private RelNode joined;

  private RemoveSubqueries(RelNode input, Set<CorrelationId> variables) {
    this.outer = new OuterRow(variables);
    this.lifter = new LiftCorrelatedFilters(outer);
    this.input = input;
    this.joined = input;
  }

  static RelNode from(RelNode relation) {
    RelNode node = Relations.mapInputs(filteredEarly(relation), RemoveSubqueries::from);
    return switch (node) {
      case Filter filter -> fromFilter(filter);
      case Project project -> fromProject(project);
      case Join join when RexUtil.SubQueryFinder.containsSubQuery(join) -> fromJoin(join);
      case Correlate lateral -> fromLateral(lateral);
      default -> node;
    };
  }

  /// A lateral relation is not computed for the rows that WHERE drops, for which it might fail.
  private static RelNode filteredEarly(RelNode relation) {
    return relation instanceof Filter filter && startsWithLateral(filter.getInput())
        ? Relations.pushIntoFirstInput(
            filter, ImmutableBitSet.range(width(filter.getInput().getInput(0))))
        : relation;
  }

  private static boolean startsWithLateral(RelNode relation) {
    return relation instanceof Correlate
        || (relation instanceof Join join
            && !join.getJoinType().generatesNullsOnLeft()
            && startsWithLateral(join.getLeft()));
  }

  private static RelNode fromFilter(Filter filter) {
    RelNode input = filter.getInput();
    var removal = new RemoveSubqueries(input, filter.getVariablesSet());
    RexNode condition = removal.rewrite(filter.getCondition());
    RelNode filtered = LogicalFilter.create(removal.joined, condition);
    return removal.joined.equals(input)
        ? filtered
        : Relations.select(filtered, IntStream.range(0, width(input)));
  }

  private static RelNode fromProject(Project project) {
    var removal = new RemoveSubqueries(project.getInput(), project.getVariablesSet());
    List<RexNode> expressions = project.getProjects().stream().map(removal::rewrite).toList();
    return expressions.equals(project.getProjects()) && project.getVariablesSet().isEmpty()
        ? project
        : Relations.project(removal.joined, expressions);
  }

  private static RelNode fromJoin(Join join) {
    RelNode left = join.getLeft();
    RelNode right = join.getRight();
    return switch (join.getJoinType()) {
      case INNER -> {
        RelNode product = Algebra.join(JoinRelType.INNER, left, right, Rex.TRUE, Set.of());
        yield fromFilter(
            (Filter) Algebra.filter(product, join.getCondition(), join.getVariablesSet()));
      }
      case LEFT -> fromOuterJoin(join, left, right, column -> column);
      case RIGHT -> {
        IntUnaryOperator swapped = column -> (column + width(right)) % width(join);
        yield Relations.select(
            fromOuterJoin(join, right, left, swapped),
            IntStream.range(0, width(join)).map(swapped));
      }
      default -> fromFullJoin(join);
    };
  }

  /// The left join, and the rows that the right join has without a match.
  private static RelNode fromFullJoin(Join join) {
    if (!Decorrelation.isRepeatable(join)) {
      return FullJoinOfPairs.of(join, RemoveSubqueries::fromProject);
    }
    RelNode left = Decorrelation.repeatable(join.getLeft());
    RelNode right = Decorrelation.repeatable(join.getRight());
    RelNode kept = fromOuterJoin(join, left, right, column -> column);
    RelNode tagged = Relations.extend(left, List.of(Rex.TRUE));
    IntUnaryOperator swapped = column -> (column + width(right)) % width(join);
    RelNode mirrored = fromOuterJoin(join, right, tagged, swapped);
    RelNode unmatched =
        LogicalFilter.create(mirrored, Rex.isNull(Rex.input(mirrored, width(join))));
    return Algebra.union(
        List.of(kept, Relations.select(unmatched, IntStream.range(0, width(join)).map(swapped))),
        true);
  }

  /// Makes the condition a filter on the optional side, and that side lateral.
  ///
  /// @param position where each column of `join` is among those of `preserved` and `optional`
  private static RelNode fromOuterJoin(
      Join join, RelNode preserved, RelNode optional, IntUnaryOperator position) {
    CorrelationId preservedRow = join.getCluster().createCorrel();
    CorrelationId optionalRow = join.getCluster().createCorrel();
    IntFunction<RexNode> inSubquery =
        column -> {
          int index = position.applyAsInt(column);
          return index < width(preserved)
              ? Rex.outer(preservedRow, Types.columns(preserved), index)
              : Rex.outer(optionalRow, Types.columns(optional), index - width(preserved));
        };
    IntFunction<RexNode> inCondition =
        column -> {
          int index = position.applyAsInt(column) - width(preserved);
          return index < 0 ? inSubquery.apply(column) : Rex.input(optional, index);
        };
    RexNode condition =
        new OuterRow(join.getVariablesSet())
            .replace(replaceInputs(join.getCondition(), inCondition), inSubquery);
    RelNode matches = fromFilter((Filter) Algebra.filter(optional, condition, Set.of(optionalRow)));
    return lateralJoin(JoinRelType.LEFT, preserved, matches, preservedRow);
  }

  private static RelNode fromLateral(Correlate lateral) {
    return lateralJoin(
        lateral.getJoinType(), lateral.getLeft(), lateral.getRight(), lateral.getCorrelationId());
  }

  private static RelNode lateralJoin(
      JoinRelType type, RelNode left, RelNode right, CorrelationId variable) {
    var removal = new RemoveSubqueries(left, Set.of(variable));
    RelNode inlined =
        new InlineLateral(left, removal.outer).inline(right, type == JoinRelType.INNER);
    if (inlined != null) {
      return inlined;
    }
    RelNode prepared = removal.prepared(right);
    removal.attach(type, prepared, removal.lifter.lift(prepared), Rex.TRUE);
    return Relations.select(removal.joined, IntStream.range(0, width(left) + width(right)));
  }

  private RexNode rewrite(RexNode expression) {
    return outer.replace(expression.accept(this), column -> Rex.input(joined, column));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!call.isA(List.of(SqlKind.CASE, SqlKind.AND, SqlKind.OR)) || !holdsSubquery(call)) {
      return super.visitCall(call);
    }
    List<RexNode> around = guards;
    var operands = new ArrayList<RexNode>();
    for (RexNode operand : call.operands) {
      if (holdsSubquery(operand)) {
        guards = Stream.concat(around.stream(), guardsOf(call, operands.size())).toList();
      }
      operands.add(operand.accept(this));
    }
    guards = around;
    return call.clone(call.type, operands);
  }

  /// What the other operands of a CASE, AND or OR must be for one to matter.
  private Stream<RexNode> guardsOf(RexCall call, int position) {
    var all = new ArrayList<RexNode>();
    for (int index = 0; index < call.operands.size(); index++) {
      RexNode other = call.operands.get(index);
      if (call.isA(SqlKind.AND)) {
        all.add(Rex.not(Rex.isFalse(other)));
      } else if (call.isA(SqlKind.OR)) {
        all.add(Rex.not(Rex.isTrue(other)));
      } else if (index % 2 == 0 && index < position) {
        all.add(index == position - 1 ? Rex.isTrue(other) : Rex.not(Rex.isTrue(other)));
      }
    }
    return all.stream().filter(guard -> !holdsSubquery(guard) && RexUtil.isDeterministic(guard));
  }

  private static boolean holdsSubquery(RexNode expression) {
    return RexUtil.SubQueryFinder.find(expression) != null;
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    List<RexNode> operands = subquery.operands.stream().map(this::rewrite).toList();
    return switch (subquery.getKind()) {
      case SCALAR_QUERY -> scalar(prepared(from(subquery.rel)));
      case EXISTS -> Rex.isTrue(mark(prepared(from(withoutValues(subquery.rel))), Rex.TRUE));
      case IN -> any(Comparison.EQUAL, operands, prepared(from(subquery.rel)));
      default -> {
        SqlKind comparison = ((SqlQuantifyOperator) subquery.op).comparisonKind;
        yield any(Rex.comparison(comparison), operands, prepared(from(subquery.rel)));
      }
    };
  }

  private RelNode prepared(RelNode subquery) {
    return OverDomain.hasSeries(subquery)
            && outer.isUsedBy(subquery)
            && Decorrelation.mayCopy(input)
        ? overDomain().ofSeries(subquery)
        : subquery;
  }

  private OverDomain overDomain() {
    joined = Decorrelation.repeatable(joined);
    return new OverDomain(
        LogicalFilter.create(Decorrelation.repeatable(input), Rex.and(guards)), outer);
  }

  /// Drops what cannot change whether a relation has a row.
  private static RelNode withoutValues(RelNode relation) {
    return switch (relation) {
      case Project project -> withoutValues(project.getInput());
      case Sort sort
          when sort.offset == null
              && (sort.fetch == null || RexLiteral.longValue(sort.fetch) > 0) ->
          withoutValues(sort.getInput());
      default -> relation;
    };
  }

  private RexNode any(Comparison comparison, List<RexNode> values, RelNode subquery) {
    int firstValue = width(joined);
    joined = Relations.extend(joined, values);
    var comparisons = new ArrayList<RexNode>();
    for (int column = 0; column < values.size(); column++) {
      RexNode candidate = RexUtil.shift(Rex.input(subquery, column), width(joined));
      comparisons.add(Rex.compare(comparison, Rex.input(joined, firstValue + column), candidate));
    }
    return mark(subquery, Rex.and(comparisons));
  }

  private RexNode mark(RelNode subquery, RexNode test) {
    attach(JoinRelType.LEFT_MARK, subquery, lifter.lift(subquery), test);
    // Whether the mark's type admits NULL changes with the join's condition, so hide it.
    joined = Relations.extend(joined, List.of());
    return Rex.input(joined, width(joined) - 1);
  }

  /// The value is computed above the join. So a count over no rows becomes 0 before it is used, and
  /// a second row is an error only for the outer rows that ask for the value.
  private RexNode scalar(RelNode subquery) {
    RelNode source = subquery;
    RexNode value = Rex.input(subquery, 0);
    while (source instanceof Project project
        && RexUtil.isDeterministic(RelOptUtil.pushPastProject(value, project))) {
      value = RelOptUtil.pushPastProject(value, project);
      source = project.getInput();
    }
    if (Relations.isOneRow(source)) {
      return value;
    }
    if (!(source instanceof Aggregate aggregate && aggregate.getGroupCount() == 0)) {
      return scalar(onlyValue(subquery));
    }
    int first = width(joined);
    if (outer.isUsedBy(aggregate)) {
      attach(JoinRelType.LEFT, aggregate, lifter.liftThroughGroups(aggregate), Rex.TRUE);
    } else {
      joined = Algebra.join(JoinRelType.INNER, joined, aggregate, Rex.TRUE, Set.of());
    }
    RexNode zero = Rex.constant(Datum.of(0), SqlType.BIGINT);
    return replaceInputs(
        value,
        call ->
            aggregate.getAggCallList().get(call).getAggregation().getKind() == SqlKind.COUNT
                ? Rex.coalesce(List.of(Rex.input(joined, first + call), zero))
                : Rex.input(joined, first + call));
  }

  /// One row, with the subquery's value or else NULL. Reading it fails if there are several.
  private static RelNode onlyValue(RelNode subquery) {
    RelNode summary =
        Algebra.aggregate(
            subquery,
            List.of(),
            List.of(
                new Aggregation(AggregateFunction.ANY_VALUE, Rex.input(subquery, 0), false, null),
                new Aggregation(AggregateFunction.COUNT, null, false, null)),
            Set.of());
    RexNode value = Rex.input(summary, 0);
    RexNode check =
        Rex.call(
            FunctionCatalog.overload(FunctionCatalog.AT_MOST_ONE_ROW),
            List.of(Rex.input(summary, 1)),
            SqlType.BOOLEAN);
    return Relations.project(
        summary, List.of(Rex.caseWhen(List.of(check, value, Rex.constant(null, Rex.type(value))))));
  }

  /// @param lifted `subquery` with its correlation lifted, or null if that cannot be done
  /// @param test for a mark join, what is tested of each row of the subquery
  private void attach(JoinRelType type, RelNode subquery, @Nullable Lifted lifted, RexNode test) {
    if (lifted != null) {
      attach(type, lifted, test);
    } else if (!Decorrelation.suits(input, subquery)) {
      joined = RowByRow.join(type, joined, subquery, outer, test);
    } else {
      attach(type, requireNonNull(lifter.lift(overDomain().ofSubquery(subquery))), test);
    }
  }

  private void attach(JoinRelType type, Lifted lifted, RexNode test) {
    RelNode left = joined;
    var conditions = new ArrayList<RexNode>();
    for (RexNode condition : RexUtil.shift(lifted.conditions(), width(left))) {
      RexNode local = outer.replace(condition, column -> Rex.input(left, column));
      // An unknown test makes the mark NULL, but an unknown filter only drops a row.
      conditions.add(type == JoinRelType.LEFT_MARK ? Rex.isTrue(local) : local);
    }
    if (!test.isAlwaysTrue()) {
      conditions.add(test);
    }
    joined = Algebra.join(type, left, lifted.relation(), Rex.and(conditions), Set.of());
  }
}
