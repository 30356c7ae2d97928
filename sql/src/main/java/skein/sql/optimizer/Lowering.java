package skein.sql.optimizer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.Generators;
import skein.core.plan.JoinKind;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Series;
import skein.sql.algebra.Source;
import skein.sql.algebra.Types;
import skein.sql.algebra.Window;
import skein.sql.algebra.Write;
import skein.sql.expression.Conditions;
import skein.sql.expression.Expressions;
import skein.sql.expression.RexTranslator;
import skein.sql.expression.Simplifier;
import skein.sql.joins.JoinGraph;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.joins.JoinPlanner;
import skein.sql.logical.Columns;
import skein.sql.logical.Computations;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Branch;
import skein.sql.logical.Node.Measure;
import skein.sql.logical.Subtrees;

/// Turns Calcite's algebra into nodes, from the leaves up. Joins, filters and projections gather in
/// an [OpenJoin] until an operator needs their rows, and are ordered then.
record Lowering(Simplifier simplifier, Columns columns, JoinPlanner joins, LoopLowering loops) {
  /// Substituting projections into each other could otherwise grow an expression exponentially.
  private static final int MAX_WAITING_EXPRESSION_NODES = 200;

  private static final ImmutableBitSet NONE = ImmutableBitSet.of();

  /// The statement's root, and which of its columns make the result.
  Branch lower(RelNode statement) {
    return branch(open(statement, true));
  }

  /// @param orderMatters whether the order of the rows reaches the result or a limit
  private OpenJoin open(RelNode relation, boolean orderMatters) {
    return switch (relation) {
      case Source source -> source(source);
      case Values empty when empty.tuples.isEmpty() -> values(List.of(), Types.columns(empty));
      case Filter filter -> filter(open(filter.getInput(), orderMatters), filter.getCondition());
      case Project project -> project(open(project.getInput(), orderMatters), project);
      case Join join -> join(open(join.getLeft(), false), open(join.getRight(), false), join);
      case Aggregate aggregate -> aggregate(open(aggregate.getInput(), false), aggregate);
      case Sort sort -> sort(sort, orderMatters);
      case Union union -> union(union);
      case Loop loop -> loops.lower(loop, part -> branch(open(part, false)));
      case Series series -> series(series.generators(), open(series.getInput(), orderMatters));
      case Window window ->
          new WindowLowering(this, columns).lower(open(window.getInput(), false), window);
      case Write write ->
          new WriteLowering(this, columns).lower(open(write.getInput(), false), write.action());
      default -> throw SqlError.unsupported("this form of correlated subquery");
    };
  }

  private OpenJoin source(Source source) {
    List<SqlType> types = Types.columns(source);
    return switch (source.origin()) {
      case Source.Stored(var table, var alias) -> scan(table, alias, types.size());
      case Source.Rows(var rows) -> values(rows, types);
      case Source.Working(int loopId) -> loops.workingRows(loopId, types);
      case Source.Outside(var node) -> {
        List<Integer> ids = columns.addAll(types);
        yield OpenJoin.of(new Node.External(ids, node), columns.references(ids), NONE);
      }
    };
  }

  private OpenJoin scan(Table table, String alias, int width) {
    joins.hints().noteScan(alias);
    List<Integer> ids = columns.addAll(table.types());
    Source.Stored.HIDDEN_COLUMNS.forEach(hidden -> ids.add(columns.add(hidden.type())));
    var scan = new Node.Scan(table, alias, ids.getFirst(), List.of());
    List<Expr> outputs = columns.references(ids.subList(0, width));
    if (table.distribution() instanceof Distribution.Replicated) {
      // All copies must give the same rows, so all name the first segment.
      outputs.set(table.columns().size(), new Expr.Constant(Datum.of(0), Column.SEGMENT_ID.type()));
    }
    var notNull = ImmutableBitSet.builder();
    for (int id : ids) {
      if (scan.column(id).notNull()) {
        notNull.set(id);
      }
    }
    return OpenJoin.of(scan, outputs, notNull.build());
  }

  private OpenJoin values(List<List<RexNode>> rows, List<SqlType> types) {
    var translator = new RexTranslator(simplifier, List.of(), NONE);
    if (rows.size() == 1) {
      var oneRow = new Node.Values(List.of(), List.of(List.of()));
      return OpenJoin.of(oneRow, translator.translate(rows.getFirst()), NONE);
    }
    List<Integer> ids = columns.addAll(types);
    var values =
        new Node.Values(
            ids, rows.stream().map(row -> evaluate(translator.translate(row))).toList());
    return OpenJoin.of(values, columns.references(ids), NONE);
  }

  private List<@Nullable Datum> evaluate(List<Expr> constants) {
    var row = new ArrayList<@Nullable Datum>(constants.size());
    constants.forEach(constant -> row.add(simplifier.evaluate(constant)));
    return row;
  }

  private OpenJoin filter(OpenJoin input, RexNode condition) {
    var stable = new ArrayList<Expr>();
    var volatiles = new ArrayList<Expr>();
    for (Expr part : Conditions.split(translator(input).translate(condition))) {
      (Expressions.isVolatile(part) ? volatiles : stable).add(part);
    }
    OpenJoin filtered = input.withGraph(input.graph().where(stable));
    return volatiles.isEmpty()
        ? filtered
        : input.withGraph(JoinGraph.of(Node.filter(plan(filtered, volatiles), volatiles)));
  }

  private OpenJoin project(OpenJoin input, Project project) {
    OpenJoin projected = input.withOutputs(translator(input).translate(project.getProjects()));
    for (Expr output : projected.outputs()) {
      if (Expressions.isVolatile(output)
          || Expressions.size(output) > MAX_WAITING_EXPRESSION_NODES) {
        return computed(projected);
      }
    }
    return projected;
  }

  private OpenJoin join(OpenJoin left, OpenJoin right, Join join) {
    return switch (join.getJoinType()) {
      case INNER -> {
        JoinGraph rightGraph = withRoomFor(1, right).graph();
        JoinGraph graph = withRoomFor(rightGraph.operands().size(), left).graph().join(rightGraph);
        yield filter(sideBySide(graph, left, right), join.getCondition());
      }
      case LEFT -> outerJoin(JoinKind.LEFT, withRoomFor(1, left), computed(right), join);
      case FULL -> {
        OpenJoin joined = outerJoin(JoinKind.FULL, computed(left), computed(right), join);
        yield OpenJoin.of(plan(joined, List.of()), joined.outputs(), NONE);
      }
      case RIGHT -> {
        OpenJoin optional = computed(left);
        OpenJoin both = sideBySide(withRoomFor(1, right).graph(), optional, right);
        yield attach(JoinKind.LEFT, both, optional, join.getCondition(), right.notNull());
      }
      case SEMI -> semiJoin(JoinKind.LEFT_SEMI, left, right, join);
      case ANTI -> semiJoin(JoinKind.LEFT_ANTI, left, right, join);
      case LEFT_MARK -> markJoin(left, right, join);
      case ASOF, LEFT_ASOF -> throw SqlError.unsupported("ASOF JOIN");
    };
  }

  /// @param right has its outputs computed already, so that they become NULL without a match
  private OpenJoin outerJoin(JoinKind kind, OpenJoin left, OpenJoin right, Join join) {
    OpenJoin both = sideBySide(left.graph(), left, right);
    return attach(kind, both, right, join.getCondition(), left.notNull());
  }

  private OpenJoin semiJoin(JoinKind kind, OpenJoin left, OpenJoin right, Join join) {
    OpenJoin both = sideBySide(withRoomFor(1, left).graph(), left, right);
    return attach(kind, both, right, join.getCondition(), left.notNull())
        .withOutputs(left.outputs());
  }

  private OpenJoin attach(
      JoinKind kind, OpenJoin both, OpenJoin attached, RexNode condition, ImmutableBitSet notNull) {
    List<Expr> on = Conditions.split(translator(both).translate(condition));
    return new OpenJoin(
        both.graph().attach(Operand.attached(plan(attached, List.of()), kind, on, null)),
        both.outputs(),
        notNull);
  }

  /// Parts of the condition that are never NULL choose the matches. The others are tested of each
  /// match, and can make the mark NULL.
  private OpenJoin markJoin(OpenJoin left, OpenJoin right, Join join) {
    OpenJoin both = sideBySide(withRoomFor(1, left).graph(), left, right);
    var on = new ArrayList<Expr>();
    var tests = new ArrayList<Expr>();
    for (Expr part : Exprs.conjuncts(translator(both).translate(join.getCondition()))) {
      if (Expressions.isNeverNull(part, both.notNull())) {
        on.addAll(Conditions.split(part));
      } else {
        tests.add(part);
      }
    }
    var mark = new Node.Mark(columns.add(SqlType.BOOLEAN), Exprs.allOf(tests));
    var outputs = new ArrayList<>(left.outputs());
    outputs.add(columns.reference(mark.id()));
    return new OpenJoin(
        both.graph().attach(Operand.attached(plan(right, List.of()), JoinKind.MARK, on, mark)),
        outputs,
        tests.isEmpty() ? left.notNull().set(mark.id()) : left.notNull());
  }

  private static OpenJoin sideBySide(JoinGraph graph, OpenJoin left, OpenJoin right) {
    var outputs = new ArrayList<>(left.outputs());
    outputs.addAll(right.outputs());
    return new OpenJoin(graph, outputs, left.notNull().union(right.notNull()));
  }

  private OpenJoin withRoomFor(int relations, OpenJoin open) {
    return open.graph().operands().size() + relations <= JoinGraph.MAX_OPERANDS
        ? open
        : joined(open);
  }

  /// The relation with its joins ordered, so that no later condition gets among them.
  private OpenJoin joined(OpenJoin open) {
    return open.withGraph(JoinGraph.of(plan(open, List.of())));
  }

  private OpenJoin aggregate(OpenJoin input, Aggregate aggregate) {
    List<Expr> keys = aggregate.getGroupSet().asList().stream().map(input.outputs()::get).toList();
    var computations = new Computations(columns);
    var outputs = new ArrayList<Expr>();
    var keyIds = new ArrayList<Integer>();
    for (Expr key : keys) {
      Expr.Input column = computations.reference(key);
      outputs.add(column);
      keyIds.add(column.index());
    }
    var notNull = input.notNullWith(keyIds, keys).rebuild();
    var measures = new LinkedHashMap<AggregateCall, Measure>();
    for (var written : aggregate.getAggCallList()) {
      AggregateCall call = AggregateCalls.lower(written, input);
      int id =
          measures.computeIfAbsent(call, _ -> new Measure(columns.add(call.type()), call)).id();
      outputs.add(columns.reference(id));
      if (call.kind().merger() == AggregateCall.Kind.SUM_OF_COUNTS) {
        notNull.set(id);
      }
    }
    Node groups =
        joins.planGroups(
            input.graph(),
            computations,
            keyIds.stream().distinct().toList(),
            Expressions.columns(keys),
            List.copyOf(measures.values()));
    return OpenJoin.of(groups, outputs, notNull.build());
  }

  private OpenJoin sort(Sort sort, boolean orderMatters) {
    List<SortKey> order = Algebra.order(sort);
    long offset = sort.offset == null ? 0 : RexLiteral.longValue(sort.offset);
    if ((!orderMatters || order.isEmpty()) && offset == 0 && sort.fetch == null) {
      OpenJoin rows = open(sort.getInput(), orderMatters);
      return sort.offset == null ? rows : joined(rows);
    }
    OpenJoin input = open(sort.getInput(), order.isEmpty());
    var computations = new Computations(columns);
    var outputs = new ArrayList<>(input.outputs());
    var keys = new ArrayList<SortKey>();
    for (SortKey key : order) {
      Expr.Input column = computations.reference(outputs.get(key.column()));
      outputs.set(key.column(), column);
      keys.add(key.on(column.index()));
    }
    Node sorted =
        new Node.Sort(
            computations.over(plan(input, List.of())),
            keys,
            offset,
            sort.fetch == null ? null : RexLiteral.longValue(sort.fetch));
    return OpenJoin.of(sorted, outputs, input.notNull());
  }

  private OpenJoin union(Union union) {
    var branches = new ArrayList<Branch>();
    var waiting = new ArrayDeque<>(union.getInputs());
    while (!waiting.isEmpty()) {
      RelNode input = waiting.removeFirst();
      if (input instanceof Union nested) {
        nested.getInputs().reversed().forEach(waiting::addFirst);
      } else {
        branches.add(branch(open(input, false)));
      }
    }
    Branch first = branches.getFirst();
    branches.removeIf(branch -> Subtrees.isEmpty(branch.input()));
    if (branches.size() < 2) {
      Branch only = branches.isEmpty() ? first : branches.getFirst();
      return OpenJoin.of(only.input(), columns.references(only.ids()), NONE);
    }
    List<Integer> ids = columns.addAll(Types.columns(union));
    return OpenJoin.of(new Node.Union(branches, ids), columns.references(ids), NONE);
  }

  private OpenJoin series(Generators generators, OpenJoin input) {
    var outputs = new ArrayList<>(input.outputs());
    List<Expr> arguments =
        List.copyOf(outputs.subList(outputs.size() - generators.argumentCount(), outputs.size()));
    List<Integer> ids = columns.addAll(generators.types());
    Node series = new Node.Series(plan(input, List.of()), generators, arguments, ids);
    outputs.addAll(columns.references(ids));
    return OpenJoin.of(
        series,
        outputs,
        generators.makesNulls() ? input.notNull() : input.notNull().union(ImmutableBitSet.of(ids)));
  }

  /// The relation with its joins ordered and its outputs computed.
  private OpenJoin computed(OpenJoin open) {
    Branch branch = branch(open);
    return OpenJoin.of(
        branch.input(),
        columns.references(branch.ids()),
        open.notNullWith(branch.ids(), open.outputs()));
  }

  Branch branch(OpenJoin open) {
    if (open.isConstantRow()) {
      List<Integer> ids = columns.addAll(open.outputs().stream().map(Expr::type).toList());
      return new Branch(new Node.Values(ids, List.of(evaluate(open.outputs()))), ids);
    }
    var computations = new Computations(columns);
    List<Integer> ids = computations.typedColumns(open.outputs());
    return new Branch(computations.over(plan(open, List.of())), ids);
  }

  /// @param alsoRead what is computed from the result, besides the relation's outputs
  Node plan(OpenJoin open, List<Expr> alsoRead) {
    ImmutableBitSet needed =
        Expressions.columns(open.outputs()).union(Expressions.columns(alsoRead));
    return joins.plan(open.graph(), needed);
  }

  private RexTranslator translator(OpenJoin input) {
    return new RexTranslator(simplifier, input.outputs(), input.notNull());
  }
}
