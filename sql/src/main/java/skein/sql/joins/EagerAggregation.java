package skein.sql.joins;

import static skein.sql.joins.Predicates.covers;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode.Phase;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.joins.Predicates.EqualColumns;
import skein.sql.joins.Predicates.Spanning;
import skein.sql.logical.Columns;
import skein.sql.logical.Measures;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Measure;

/// Aggregates before joining the relations that only supply group keys. The join then sees fewer
/// rows, and so does the aggregate on those keys, which are often wide text.
///
/// ```
/// Aggregate by c.name: sum(o.total)        Aggregate by c.name: sum(part)
///   Join o.customer = c.id           =>      Join o.customer = c.id
///     o                                        Aggregate by o.customer: part = sum(o.total)
///     c                                        c
/// ```
final class EagerAggregation {
  /// A join that drops more rows than this is better done first.
  private static final double LEAST_SURVIVING_SHARE = 0.5;

  private static final double JOIN_COST = 2;

  /// What is left to do after the early aggregate.
  record Rest(JoinGraph graph, List<Measure> measures) {}

  private final Predicates predicates;
  private final JoinSizes sizes;
  private final JoinMethods methods;
  private final Columns columns;
  private final ImmutableBitSet keyColumns;
  private final List<Measure> measures;

  /// The relations that are aggregated early; none if there is no way to.
  private final long early;

  /// @param keyColumns the columns from which the group keys are computed
  EagerAggregation(
      Predicates predicates,
      JoinSizes sizes,
      JoinMethods methods,
      ImmutableBitSet keyColumns,
      List<Measure> measures) {
    this.predicates = predicates;
    this.sizes = sizes;
    this.methods = methods;
    this.columns = methods.columns();
    this.keyColumns = keyColumns;
    this.measures = measures;
    this.early = Measures.canSplit(measures) ? chooseEarly() : 0;
  }

  /// Null if aggregating early is impossible or not worth it.
  @Nullable Rest apply() {
    if (early == 0 || early == predicates.all()) {
      return null;
    }
    JoinGraph late = lateGraph();
    ImmutableBitSet read = keyColumns.union(Expressions.columns(late.conditions()));
    for (Operand operand : late.operands()) {
      read = read.union(operand.reads());
    }
    List<Integer> keys =
        read.asList().stream()
            .filter(id -> covers(early, 1L << predicates.relationOf(id)))
            .toList();
    if (keys.isEmpty() || !pays(keys)) {
      return null;
    }
    Measures steps = Measures.split(measures, columns);
    Node joined =
        new JoinBuilder(predicates, sizes, methods)
            .build(new JoinSearch(predicates, sizes, methods.hints()).cheapest(early));
    Node groups = new Node.Aggregate(joined, Phase.SINGLE, keys, steps.partial());
    var operands = new ArrayList<>(late.operands());
    Operand first = operands.get(firstEarly());
    operands.set(firstEarly(), new Operand(groups, first.kind(), first.on(), null));
    return new Rest(new JoinGraph(operands, late.conditions()), steps.merged());
  }

  private long chooseEarly() {
    List<Expr> arguments = Measures.arguments(measures);
    // They would be computed for other rows than the query says.
    if (arguments.stream().anyMatch(e -> Expressions.isVolatile(e) || Expressions.canFail(e))) {
      return 0;
    }
    long measured = predicates.relationsOf(Expressions.columns(arguments));
    if (Long.bitCount(measured) == 1 && covers(predicates.attached(), measured)) {
      return skipsUnmatchedRows(Long.numberOfTrailingZeros(measured)) ? measured : 0;
    }
    long late = predicates.relationsOf(keyColumns) & ~measured;
    for (long rest = predicates.attached(); rest != 0; rest &= rest - 1) {
      if ((predicates.prerequisites(Long.numberOfTrailingZeros(rest)) & late) != 0) {
        late |= Long.lowestOneBit(rest);
      }
    }
    long chosen = predicates.all() & ~late;
    boolean startsWithInner = (Long.lowestOneBit(chosen) & predicates.attached()) == 0;
    return (late & measured) == 0 && startsWithInner ? chosen : 0;
  }

  /// Whether a row that an outer join adds for want of a match adds nothing to any aggregate.
  private boolean skipsUnmatchedRows(int relation) {
    return predicates.operands().get(relation).kind() == JoinKind.LEFT
        && measures.stream().noneMatch(each -> each.call().arguments().isEmpty())
        && Measures.arguments(measures).stream().allMatch(Expr.Input.class::isInstance);
  }

  private int firstEarly() {
    return Long.numberOfTrailingZeros(early);
  }

  /// The joins that remain, in which the first early relation stands for them all.
  private JoinGraph lateGraph() {
    var operands = new ArrayList<Operand>();
    for (int relation = 0; relation < predicates.operands().size(); relation++) {
      if (relation == firstEarly() || !covers(early, 1L << relation)) {
        operands.add(predicates.operands().get(relation));
      }
    }
    var conditions = new ArrayList<Expr>();
    for (EqualColumns equal : predicates.classes()) {
      int anchor = predicates.member(equal, (equal.relations() & early) != 0 ? early : ~early);
      for (int id : equal.ids()) {
        if (id != anchor && !covers(early, 1L << predicates.relationOf(id))) {
          conditions.add(JoinKeys.equality(anchor, id, columns));
        }
      }
    }
    for (Spanning spanning : predicates.spanning()) {
      if (isOuterSide() || !covers(early, spanning.relations())) {
        conditions.add(spanning.condition());
      }
    }
    return new JoinGraph(operands, conditions);
  }

  private boolean isOuterSide() {
    return covers(predicates.attached(), early);
  }

  private boolean pays(List<Integer> keys) {
    double earlyRows = isOuterSide() ? sizes.rowsOf(firstEarly()) : sizes.rows(early);
    double joinedRows = sizes.rows(predicates.all());
    double groups = 1;
    for (int key : keys) {
      double rows = sizes.rowsOf(predicates.relationOf(key));
      groups *= sizes.profile(key).sampled(rows, earlyRows).distinct();
    }
    double rowsSaved = joinedRows * (1 - Math.min(groups / earlyRows, 1));
    return joinedRows >= earlyRows * LEAST_SURVIVING_SHARE
        && rowsSaved * (JOIN_COST + groupingCost(keyColumns))
            > earlyRows * groupingCost(ImmutableBitSet.of(keys)) + groups * JOIN_COST;
  }

  private double groupingCost(ImmutableBitSet keys) {
    return 1 + columns.widthBytes(keys) / Long.BYTES;
  }
}
