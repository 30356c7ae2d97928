package skein.sql.slice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.IndexSearch;
import skein.core.plan.LoopKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.value.Datum;
import skein.sql.command.Environment;
import skein.sql.estimate.Estimator;
import skein.sql.expression.Conditions;
import skein.sql.expression.Expressions;
import skein.sql.hint.Hint;
import skein.sql.logical.Columns;
import skein.sql.logical.Measures;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Assignment;
import skein.sql.logical.Node.Measure;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// Walks the nodes from the root down, telling each which columns are wanted of it and which
/// runtime filters apply to it, and makes its plan node on the way back.
public final class Slicer {
  /// A plan node, which has at least the wanted columns.
  private record Made(PlanNode plan, Layout layout) {}

  private final Environment environment;
  private final Trace trace;
  private final Columns columns;
  private final Estimator estimator;
  private final List<Slice> slices = new ArrayList<>();
  private final List<Varying<Slice.Placement>> placements = new ArrayList<>();
  private final IdentityHashMap<PlanNode, Node> origins = new IdentityHashMap<>();
  private final BitSet filtersInUse = new BitSet();
  private final RemoteFilters remoteFilters;

  /// For each loop, the columns of its input that its rounds read, by position.
  private final Map<Integer, List<Integer>> workingColumns = new HashMap<>();

  private int filterCount;

  public Slicer(Environment environment, Columns columns, Estimator estimator, Trace trace) {
    this.environment = environment;
    this.trace = trace;
    this.columns = columns;
    this.estimator = estimator;
    this.remoteFilters = new RemoteFilters(estimator);
  }

  /// @param root runs on the coordinator
  public SlicedPlan slice(Node root, List<Integer> resultIds) {
    placements.add(Varying.fixed(new Slice.Placement.Coordinator()));
    addSlice(0, exactly(root, resultIds, RuntimeFilters.NONE), new Slice.Motion.Result());
    slices.sort(Comparator.comparingInt(Slice::id));
    return new SlicedPlan(new QueryPlan(List.copyOf(slices)), placements, origins, estimator);
  }

  private void addSlice(int id, PlanNode root, Slice.Motion motion) {
    slices.add(new Slice(id, root, trace.hints().get(placements.get(id)), motion));
  }

  private PlanNode exactly(Node node, List<Integer> wanted, RuntimeFilters filters) {
    Made made = make(node, wanted.stream().distinct().toList(), filters);
    return made.layout().ids().equals(wanted)
        ? made.plan()
        : new PlanNode.Project(made.plan(), made.layout().bind(columns.references(wanted)));
  }

  private Made make(Node node, List<Integer> wanted, RuntimeFilters filters) {
    Made made =
        switch (node) {
          case Node.Scan scan -> scan(scan, wanted, filters);
          case Node.Values values -> values(values, wanted);
          case Node.External(var ids, var source) -> new Made(source, new Layout(ids));
          case Node.Series series -> series(series, wanted, filters);
          case Node.Filter filter -> filter(filter, wanted, filters);
          case Node.Compute compute -> compute(compute, wanted, filters);
          case Node.Join join -> join(join, wanted, filters);
          case Node.Aggregate aggregate -> aggregate(aggregate, wanted, filters);
          case Node.Sort sort -> sort(sort, wanted, filters);
          case Node.Window window -> window(window, wanted, filters);
          case Node.Union union -> union(union, wanted, filters);
          case Node.Loop loop -> loop(loop, wanted);
          case Node.WorkingRows working -> workingRows(working, wanted);
          case Node.Retained(var input, int loopId) ->
              new Made(
                  new PlanNode.Retained(exactly(input, wanted, RuntimeFilters.NONE), loopId),
                  new Layout(wanted));
          case Node.Check check -> check(check, wanted);
          case Node.Insert insert -> insert(insert, wanted);
          case Node.Claim claim -> claim(claim, wanted);
          case Node.Motion motion -> motion(motion, wanted, filters);
        };
    origins.putIfAbsent(made.plan(), node);
    return made;
  }

  private Made input(
      Node input, List<Integer> wanted, ImmutableBitSet read, RuntimeFilters filters) {
    ImmutableBitSet offered = input.columns();
    return make(input, among(offered, wanted, read), filters.on(offered));
  }

  /// Those of `wanted` and then of `read` that are on offer.
  private static List<Integer> among(
      ImmutableBitSet offered, List<Integer> wanted, ImmutableBitSet read) {
    var ids = new LinkedHashSet<>(wanted);
    read.forEach(ids::add);
    ids.removeIf(id -> !offered.get(id));
    return List.copyOf(ids);
  }

  private Made scan(Node.Scan scan, List<Integer> wanted, RuntimeFilters filters) {
    var read = Expressions.columns(scan.conditions()).rebuild().addAll(wanted);
    filters.pending().forEach(filter -> read.set(filter.column()));
    var stored = new Layout(read.build().toList());
    filters.pending().forEach(filter -> filtersInUse.set(filter.id()));
    List<Expr> conditions = ConditionOrder.of(scan.conditions(), estimator.storedSelectivity(scan));
    var plan =
        new PlanNode.Scan(
            scan.table().name(),
            estimator.leaves(scan).stream().map(Table::id).toList(),
            scan.table().distribution() instanceof Distribution.Replicated,
            stored.ids().stream().map(scan::column).toList(),
            Exprs.allOf(stored.bind(conditions)),
            filters.renamed(stored::position).pending(),
            stored.positions(wanted),
            search(scan, filters));
    return new Made(plan, new Layout(wanted));
  }

  private @Nullable IndexSearch search(Node.Scan scan, RuntimeFilters filters) {
    List<Hint.Choice> choices =
        estimator.hints().choices(Hint.Topic.SCAN, () -> Set.of(scan.alias()));
    if (choices.isEmpty()
        && (scan.table().indexes().isEmpty() || !environment.settings().indexScans())) {
      return null;
    }
    var joinKeys = new LinkedHashMap<RuntimeFilter, Double>();
    filters.pending().forEach(filter -> joinKeys.put(filter, remoteFilters.keyCount(filter.id())));
    var choice = new IndexChoice(scan, estimator, trace);
    return choices.isEmpty()
        ? choice.choose(joinKeys, environment.settings().sequentialScans())
        : choice.chooseAsHinted(joinKeys, choices);
  }

  private Made values(Node.Values values, List<Integer> wanted) {
    List<Integer> positions = new Layout(values.ids()).positions(wanted);
    var rows = new ArrayList<List<@Nullable Datum>>(values.rows().size());
    for (List<@Nullable Datum> row : values.rows()) {
      var kept = new ArrayList<@Nullable Datum>(positions.size());
      positions.forEach(position -> kept.add(row.get(position)));
      rows.add(kept);
    }
    return new Made(new PlanNode.Values(columns.types(wanted), rows), new Layout(wanted));
  }

  private Made series(Node.Series series, List<Integer> wanted, RuntimeFilters filters) {
    Made input = input(series.input(), wanted, series.reads(), filters);
    Layout layout = input.layout();
    return new Made(
        new PlanNode.Series(
            input.plan(),
            series.generators(),
            series.arguments().stream().map(layout::bind).toList()),
        layout.followedBy(series.ids()));
  }

  private Made filter(Node.Filter filter, List<Integer> wanted, RuntimeFilters filters) {
    Made input = input(filter.input(), wanted, filter.reads(), filters);
    List<Expr> conditions =
        ConditionOrder.of(filter.conditions(), estimator.selectivity(filter.input()));
    Expr condition = Conditions.and(input.layout().bind(conditions));
    return new Made(new PlanNode.Filter(input.plan(), condition), input.layout());
  }

  private Made compute(Node.Compute compute, List<Integer> wanted, RuntimeFilters filters) {
    var values = new HashMap<Integer, Expr>();
    for (Assignment assignment : compute.assignments()) {
      values.put(assignment.id(), assignment.value());
    }
    RuntimeFilters below =
        filters.renamed(id -> values.get(id) instanceof Expr.Input input ? input.index() : id);
    if (wanted.stream().noneMatch(values::containsKey)) {
      return input(compute.input(), wanted, ImmutableBitSet.of(), below);
    }
    List<Expr> outputs =
        wanted.stream().map(id -> values.getOrDefault(id, columns.reference(id))).toList();
    Made input = input(compute.input(), List.of(), Expressions.columns(outputs), below);
    return new Made(
        new PlanNode.Project(input.plan(), input.layout().bind(outputs)), new Layout(wanted));
  }

  private Made join(Node.Join join, List<Integer> wanted, RuntimeFilters filters) {
    ImmutableBitSet read = join.reads();
    RuntimeFilters inherited = filters.acrossKeys(join);
    RuntimeFilters onProbe = inherited;
    var offered = new ArrayList<RuntimeFilter>();
    for (int index = 0; index < join.keys().size(); index++) {
      JoinKey key = join.keys().get(index);
      if (RuntimeFilters.canFilterBy(join, key)) {
        offered.add(new RuntimeFilter(++filterCount, index));
        onProbe = onProbe.and(filterCount, key.probeColumn());
        remoteFilters.register(filterCount, join.build(), key.buildColumn());
      }
    }
    Made probe = input(join.probe(), wanted, read, onProbe);
    Made build = input(join.build(), wanted, read, inherited);
    offered.removeIf(filter -> !filtersInUse.get(filter.id()));
    var keys = new ArrayList<JoinKey>();
    for (JoinKey key : join.keys()) {
      keys.add(
          new JoinKey(
              probe.layout().position(key.probeColumn()),
              build.layout().position(key.buildColumn()),
              key.nullsEqual()));
    }
    Node.Mark mark = join.mark();
    Layout both =
        probe
            .layout()
            .followedBy(build.layout().ids())
            .followedBy(mark == null ? List.of() : List.of(mark.id()));
    var plan =
        new PlanNode.Join(
            join.kind(),
            probe.plan(),
            build.plan(),
            keys,
            Exprs.allOf(both.bind(join.conditions())),
            mark == null || mark.test() == null ? null : both.bind(mark.test()),
            offered,
            both.positions(wanted),
            join.merge() == null
                ? null
                : join.merge().renumbered(probe.layout()::position, build.layout()::position));
    return new Made(plan, new Layout(wanted));
  }

  private Made aggregate(Node.Aggregate aggregate, List<Integer> wanted, RuntimeFilters filters) {
    List<Measure> measures =
        aggregate.measures().stream().filter(measure -> wanted.contains(measure.id())).toList();
    Made input = input(aggregate.input(), aggregate.keys(), Measures.columns(measures), filters);
    var calls = new ArrayList<AggregateCall>();
    var outputs = new ArrayList<>(aggregate.keys());
    for (Measure measure : measures) {
      calls.add(measure.call().map(input.layout()::bind));
      outputs.add(measure.id());
    }
    List<Integer> keys = input.layout().positions(aggregate.keys());
    return new Made(
        new PlanNode.Aggregate(input.plan(), aggregate.phase(), keys, calls), new Layout(outputs));
  }

  private Made sort(Node.Sort sort, List<Integer> wanted, RuntimeFilters filters) {
    RuntimeFilters below = sort.dropsRows() ? RuntimeFilters.NONE : filters;
    Made input = input(sort.input(), wanted, sort.reads(), below);
    PlanNode plan = input.plan();
    if (!sort.keys().isEmpty()) {
      plan = new PlanNode.Sort(plan, input.layout().bindOrder(sort.keys()), sort.end());
    }
    if (sort.dropsRows()) {
      plan = new PlanNode.Limit(plan, sort.offset(), sort.count());
    }
    return new Made(plan, input.layout());
  }

  /// A runtime filter may drop only whole partitions.
  private Made window(Node.Window whole, List<Integer> wanted, RuntimeFilters filters) {
    List<Node.WindowValue> values =
        whole.values().stream().filter(value -> wanted.contains(value.id())).toList();
    if (values.isEmpty()) {
      return input(whole.input(), wanted, ImmutableBitSet.of(), filters);
    }
    var window = new Node.Window(whole.input(), whole.partition(), whole.order(), values);
    Made input =
        input(
            window.input(),
            wanted,
            window.reads(),
            filters.on(ImmutableBitSet.of(window.partition())));
    Layout layout = input.layout();
    return new Made(
        new PlanNode.Window(
            input.plan(),
            layout.positions(window.partition()),
            layout.bindOrder(window.order()),
            values.stream().map(value -> value.call().renumbered(layout::position)).toList()),
        layout.followedBy(values.stream().map(Node.WindowValue::id).toList()));
  }

  private Made union(Node.Union union, List<Integer> wanted, RuntimeFilters filters) {
    var layout = new Layout(union.ids());
    var inputs = new ArrayList<PlanNode>();
    for (Node.Branch branch : union.branches()) {
      IntUnaryOperator inBranch = id -> branch.ids().get(layout.position(id));
      List<Integer> ids = wanted.stream().map(inBranch::applyAsInt).toList();
      inputs.add(exactly(branch.input(), ids, filters.renamed(inBranch)));
    }
    return new Made(new PlanNode.UnionAll(inputs), new Layout(wanted));
  }

  /// A recursion keeps all its columns, since each round feeds the next.
  private Made loop(Node.Loop loop, List<Integer> wanted) {
    boolean recurs = loop.kind() != LoopKind.EACH_ROW;
    List<Integer> outputs = recurs ? loop.ids() : wanted;
    List<Integer> returned = new Layout(loop.ids()).positions(outputs);
    var read = new ArrayList<>(recurs ? returned : List.<Integer>of());
    workingColumns.put(loop.loopId(), read);
    PlanNode body = columnsAt(loop.body(), returned);
    PlanNode input = columnsAt(loop.input(), read);
    return new Made(
        new PlanNode.Loop(loop.loopId(), loop.kind(), input, body), new Layout(outputs));
  }

  private PlanNode columnsAt(Node.Branch branch, List<Integer> positions) {
    return exactly(
        branch.input(), positions.stream().map(branch.ids()::get).toList(), RuntimeFilters.NONE);
  }

  private Made workingRows(Node.WorkingRows working, List<Integer> wanted) {
    List<Integer> read = requireNonNull(workingColumns.get(working.loopId()));
    List<Integer> positions = new Layout(working.ids()).positions(wanted);
    positions.stream().filter(position -> !read.contains(position)).forEach(read::add);
    return new Made(
        new PlanNode.WorkingRows(
            working.loopId(), new Layout(read).positions(positions), columns.types(wanted)),
        new Layout(wanted));
  }

  private Made check(Node.Check check, List<Integer> wanted) {
    Made input = input(check.input(), wanted, check.reads(), RuntimeFilters.NONE);
    return new Made(
        new PlanNode.Filter(input.plan(), input.layout().bind(check.test())), input.layout());
  }

  private Made insert(Node.Insert insert, List<Integer> wanted) {
    var ids = new ArrayList<>(insert.ids());
    insert
        .reads()
        .union(ImmutableBitSet.of(wanted))
        .except(ImmutableBitSet.of(ids))
        .forEach(ids::add);
    var layout = new Layout(ids);
    var plan =
        new PlanNode.Insert(
            exactly(insert.input(), ids, RuntimeFilters.NONE),
            insert.target(),
            family(insert.target()),
            insert.onlyIf() == null ? null : layout.position(insert.onlyIf()),
            insert.arbiters());
    return new Made(plan, layout);
  }

  private Made claim(Node.Claim claim, List<Integer> wanted) {
    Made input = input(claim.input(), wanted, claim.reads(), RuntimeFilters.NONE);
    Node.Claim.Terms terms = claim.terms();
    var plan =
        new PlanNode.Claim(
            input.plan(),
            claim.target(),
            family(claim.target()),
            input.layout().position(claim.rowId()),
            input.layout().position(claim.tableId()),
            terms.mode(),
            terms.waiting(),
            terms.refusesRepeats(),
            terms.limit());
    return new Made(plan, input.layout());
  }

  /// The topmost table above `target`, and all its partitions.
  private List<Table> family(Table target) {
    Catalog catalog = environment.catalog();
    Table top = target;
    while (top.parent() != null) {
      top = (Table) requireNonNull(catalog.relation(top.parent().tableId()));
    }
    return catalog.tree(top);
  }

  private Made motion(Node.Motion motion, List<Integer> wanted, RuntimeFilters filters) {
    int sliceId = placements.size();
    placements.add(motion.senders());
    var sent = new Layout(among(motion.columns(), wanted, motion.reads()));
    Slice.Motion kind =
        switch (motion.kind()) {
          case Slice.Motion.Redistribute(var keys) ->
              new Slice.Motion.Redistribute(sent.positions(keys));
          case Slice.Motion.ToOwner(int rowId) -> new Slice.Motion.ToOwner(sent.position(rowId));
          default -> motion.kind();
        };
    PlanNode root = exactly(remoteFilters.below(motion, filters), sent.ids(), RuntimeFilters.NONE);
    addSlice(sliceId, root, kind);
    return new Made(
        new PlanNode.Receive(sliceId, columns.types(sent.ids()), sent.bindOrder(motion.order())),
        sent);
  }
}
