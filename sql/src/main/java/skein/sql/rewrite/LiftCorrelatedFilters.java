package skein.sql.rewrite;

import static skein.sql.rewrite.Relations.replaceInputs;
import static skein.sql.rewrite.Relations.width;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.WindowCall;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Window;

/// Lifts the conditions that mention the outer row to the top of a subquery, where they can become
/// the condition of a plain join. Unlike general decorrelation, this never copies the outer query.
///
/// ```
/// Aggregate min(cost)                  k = outer.k  over  Aggregate by k: min(cost)
///   Filter k = outer.k AND open   =>                        Filter open
/// ```
final class LiftCorrelatedFilters {
  /// @param relation no longer uses the outer row; it has its former columns, then any that only
  ///   the conditions need
  record Lifted(RelNode relation, List<RexNode> conditions) {}

  private final OuterRow outer;

  LiftCorrelatedFilters(OuterRow outer) {
    this.outer = outer;
  }

  /// Null if the outer row is used in a way that cannot be lifted.
  @Nullable Lifted lift(RelNode relation) {
    if (!outer.isUsedBy(relation)) {
      return new Lifted(relation, List.of());
    }
    // Outer rows would share what each must draw for itself.
    if (Relations.isVolatile(relation)) {
      return null;
    }
    return switch (relation) {
      case Filter filter -> lift(filter);
      case Project project -> lift(project);
      case Join join -> lift(join);
      case Aggregate aggregate when aggregate.getGroupCount() > 0 -> liftThroughGroups(aggregate);
      case Sort sort when sort.offset == null && sort.fetch == null -> lift(sort.getInput());
      case Sort sort -> {
        long offset = sort.offset == null ? 0 : RexLiteral.longValue(sort.offset);
        Long last =
            sort.fetch == null
                ? null
                : LongMath.saturatedAdd(offset, RexLiteral.longValue(sort.fetch));
        yield lift(
            Window.cut(
                sort.getInput(),
                List.of(),
                Algebra.order(sort),
                WindowCall.Kind.ROW_NUMBER,
                offset,
                last));
      }
      case Window window -> lift(window);
      default -> null;
    };
  }

  private @Nullable Lifted lift(Filter filter) {
    Lifted input = lift(filter.getInput());
    if (input == null) {
      return null;
    }
    var lifted = new ArrayList<>(input.conditions());
    var kept = new ArrayList<RexNode>();
    for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
      (outer.isUsedBy(condition) ? lifted : kept).add(condition);
    }
    return new Lifted(
        kept.isEmpty() ? input.relation() : LogicalFilter.create(input.relation(), Rex.and(kept)),
        lifted);
  }

  private @Nullable Lifted lift(Project project) {
    boolean computesFromOuter = project.getProjects().stream().anyMatch(outer::isUsedBy);
    Lifted input = computesFromOuter ? null : lift(project.getInput());
    if (input == null) {
      return null;
    }
    // A count below is now read through a projection, which has made its type nullable.
    IntFunction<RexNode> retyped = column -> Rex.input(input.relation(), column);
    return withColumns(
        input, project.getProjects().stream().map(each -> replaceInputs(each, retyped)).toList());
  }

  private @Nullable Lifted lift(Join join) {
    JoinRelType type = join.getJoinType();
    if (type.generatesNullsOnLeft()
        || (type != JoinRelType.INNER
            && (outer.isUsedBy(join.getCondition()) || outer.isUsedBy(join.getRight())))) {
      return null;
    }
    Lifted left = lift(join.getLeft());
    Lifted right = lift(join.getRight());
    if (left == null || right == null) {
      return null;
    }
    int leftWidth = width(join.getLeft());
    int added = width(left.relation()) - leftWidth;
    var lifted = new ArrayList<>(left.conditions());
    lifted.addAll(RexUtil.shift(right.conditions(), leftWidth + added));
    var kept = new ArrayList<RexNode>();
    for (RexNode condition : RelOptUtil.conjunctions(join.getCondition())) {
      (outer.isUsedBy(condition) ? lifted : kept).add(RexUtil.shift(condition, leftWidth, added));
    }
    RelNode joined = Algebra.join(type, left.relation(), right.relation(), Rex.and(kept), Set.of());
    List<RexNode> columns =
        IntStream.range(0, width(join))
            .mapToObj(column -> Rex.input(joined, column < leftWidth ? column : column + added))
            .toList();
    return withColumns(new Lifted(joined, lifted), columns);
  }

  /// Adds the inner side of each lifted equality to the partition.
  private @Nullable Lifted lift(Window window) {
    Lifted input = lift(window.getInput());
    if (input == null || !input.conditions().stream().allMatch(this::picksWholeGroups)) {
      return null;
    }
    var partition = new ArrayList<>(window.partition());
    var newKeys = new ArrayList<RexNode>();
    for (RexNode condition : input.conditions()) {
      int inner = innerOperand(condition);
      if (inner >= 0) {
        partition.add(width(input.relation()) + newKeys.size());
        newKeys.add(((RexCall) condition).operands.get(inner));
      }
    }
    RelNode keyed = Relations.extend(input.relation(), newKeys);
    RelNode ranked = new Window(keyed, partition, window.order(), window.calls());
    List<RexNode> columns = Rex.inputs(ranked);
    columns.subList(width(window.getInput()), width(keyed)).clear();
    return withColumns(new Lifted(ranked, input.conditions()), columns);
  }

  /// Whether a condition keeps or drops all rows that agree in its inner side.
  private boolean picksWholeGroups(RexNode condition) {
    return RexUtil.isDeterministic(condition)
        && (innerOperand(condition) >= 0 || !RexUtil.containsInputRef(condition));
  }

  /// Adds the inner side of each lifted equality to the keys. An aggregate that had no keys no
  /// longer has a row for every outer row, which the caller must make up for.
  @Nullable Lifted liftThroughGroups(Aggregate aggregate) {
    Lifted input = lift(aggregate.getInput());
    if (input == null || !input.conditions().stream().allMatch(this::picksWholeGroups)) {
      return null;
    }
    int keyCount = aggregate.getGroupCount();
    var newKeys = new ArrayList<RexNode>();
    var conditions = new ArrayList<RexNode>();
    for (RexNode condition : input.conditions()) {
      int inner = innerOperand(condition);
      if (inner >= 0) {
        var equality = (RexCall) condition;
        var operands = new ArrayList<>(equality.operands);
        RexNode key = operands.get(inner);
        operands.set(inner, Rex.input(keyCount + newKeys.size(), Rex.type(key)));
        newKeys.add(key);
        conditions.add(equality.clone(equality.type, operands));
      } else {
        conditions.add(condition);
      }
    }
    int firstNewKey = width(input.relation());
    RelNode groups =
        LogicalAggregate.create(
            Relations.extend(input.relation(), newKeys),
            List.of(),
            aggregate
                .getGroupSet()
                .union(ImmutableBitSet.range(firstNewKey, firstNewKey + newKeys.size())),
            null,
            aggregate.getAggCallList());
    List<RexNode> columns = Rex.inputs(groups);
    columns.subList(keyCount, keyCount + newKeys.size()).clear();
    return withColumns(new Lifted(groups, conditions), columns);
  }

  /// Which operand of `inner = outer` is the inner one; -1 for any other condition.
  private int innerOperand(RexNode condition) {
    if (condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      List<RexNode> operands = ((RexCall) condition).operands;
      for (int side = 0; side < 2; side++) {
        if (!outer.isUsedBy(operands.get(side))
            && !RexUtil.containsInputRef(operands.get(1 - side))) {
          return side;
        }
      }
    }
    return -1;
  }

  /// Projects `columns`, and after them those that the conditions read.
  private static Lifted withColumns(Lifted input, List<RexNode> columns) {
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(input.conditions(), null);
    var all = new ArrayList<>(columns);
    read.forEach(column -> all.add(Rex.input(input.relation(), column)));
    RelNode projected = Relations.project(input.relation(), all);
    IntFunction<RexNode> moved =
        column -> Rex.input(projected, columns.size() + read.indexOf(column));
    return new Lifted(
        projected,
        input.conditions().stream().map(condition -> replaceInputs(condition, moved)).toList());
  }
}
