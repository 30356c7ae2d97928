package skein.sql.distribution;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.catalog.Distribution;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.PlanNode.Phase;
import skein.sql.command.Environment;
import skein.sql.distribution.JoinPlacement.Side;
import skein.sql.distribution.Locus.Partitioned;
import skein.sql.distribution.Locus.Replicated;
import skein.sql.distribution.Locus.Single;
import skein.sql.distribution.Locus.Whole;
import skein.sql.estimate.Estimator;
import skein.sql.expression.Expressions;
import skein.sql.logical.Columns;
import skein.sql.logical.Measures;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Branch;
import skein.sql.logical.Node.Measure;
import skein.sql.varying.Trace;

/// Adds the motions that a plan needs, and splits aggregates, sorts and limits around them.
///
/// Where there is only one segment, every table is simply at that segment, so nothing but the
/// result ever moves.
public final class Distributor {
  /// So few groups are merged faster in one process than by a further slice.
  private static final double MOST_GATHERED_GROUPS = 1_000;

  /// Aggregating before the motion must get rid of the rest of the rows to be worth it.
  private static final double MOST_PARTIAL_SHARE = 0.7;

  private final Columns columns;
  private final Estimator estimator;
  private final DirectDispatch directDispatch;
  private final WritePlacement writes;
  private final int segmentCount;

  public Distributor(Environment environment, Columns columns, Estimator estimator, Trace trace) {
    this.columns = columns;
    this.estimator = estimator;
    this.directDispatch = new DirectDispatch(columns, environment.shardCount(), trace);
    this.segmentCount = environment.segmentCount();
    this.writes = new WritePlacement(directDispatch, segmentCount);
  }

  /// The same rows, delivered to the coordinator.
  public Node distribute(Node root, ImmutableBitSet needed) {
    return place(root, needed).at(Site.COORDINATOR).node();
  }

  /// @param needed includes the node's columns that are read above it
  Placed place(Node node, ImmutableBitSet needed) {
    return switch (node) {
      case Node.Scan scan -> new Placed(scan, locusOf(scan));
      case Node.Values _ -> new Placed(node, new Replicated(Site.ANYWHERE));
      case Node.External(_, PlanNode.CsvScan _) ->
          new Placed(node, segmentCount == 1 ? new Single(Site.ANY_SEGMENT) : Partitioned.STREWN);
      case Node.External _ -> new Placed(node, new Single(Site.COORDINATOR));
      case Node.Join join -> join(join, needed.union(join.reads()));
      case Node.Union union -> union(union);
      case Node.Loop loop -> new LoopPlacement(this).place(loop);
      case Node.WorkingRows _ -> throw new IllegalArgumentException("working rows outside a loop");
      case Node.Unary unary -> over(place(unary.input(), needed.union(unary.reads())), unary);
    };
  }

  Placed over(Placed input, Node.Unary node) {
    return switch (node) {
      case Node.Filter(_, var conditions) ->
          evaluating(conditions, input).under(new Node.Filter(input.node(), conditions));
      case Node.Series(_, var generators, var arguments, var ids) ->
          evaluating(arguments, input)
              .under(new Node.Series(input.node(), generators, arguments, ids));
      case Node.Compute compute -> compute(input, compute.assignments());
      case Node.Aggregate aggregate -> aggregate(input, aggregate);
      case Node.Sort sort -> sort(input.onItsOnlySegment(), sort);
      case Node.Window window -> window(input.onItsOnlySegment(), window);
      case Node.Check(_, var test) ->
          evaluating(List.of(test), input).under(new Node.Check(input.node(), test));
      case Node.Insert insert -> writes.insert(input, insert);
      case Node.Claim claim -> writes.claim(input, claim);
      case Node.Motion _, Node.Retained _ ->
          throw new IllegalArgumentException("the plan is already distributed");
    };
  }

  private static Placed evaluating(List<Expr> expressions, Placed input) {
    return input.locus() instanceof Replicated
            && expressions.stream().anyMatch(Expressions::isVolatile)
        ? input.computedOnce()
        : input;
  }

  private Locus locusOf(Node.Scan scan) {
    if (segmentCount == 1) {
      return new Single(Site.ANY_SEGMENT);
    }
    return switch (scan.table().distribution()) {
      case Distribution.Randomly _ -> Partitioned.STREWN;
      case Distribution.Replicated _ ->
          evaluating(scan.conditions(), new Placed(scan, new Replicated(Site.ANY_SEGMENT))).locus();
      case Distribution.Hashed(var columnIds) -> {
        List<Integer> keys = columnIds.stream().map(scan::idOf).toList();
        yield new Partitioned(
            Partitioned.hashedOn(keys).keys(), directDispatch.shardOf(scan, keys));
      }
    };
  }

  private static Placed compute(Placed input, List<Node.Assignment> assignments) {
    List<Expr> values = assignments.stream().map(Node.Assignment::value).toList();
    Locus locus = evaluating(values, input).locus();
    for (Node.Assignment assignment : assignments) {
      if (locus instanceof Partitioned partitioned
          && Expressions.sameValues(assignment.value()) instanceof Expr.Input column) {
        locus = partitioned.withTwin(column.index(), assignment.id());
      }
    }
    return new Placed(new Node.Compute(input.node(), assignments), locus);
  }

  private Placed join(Node.Join join, ImmutableBitSet needed) {
    Side probe =
        side(join.probe(), needed, join.keys().stream().map(JoinKey::probeColumn).toList());
    Side build =
        side(join.build(), needed, join.keys().stream().map(JoinKey::buildColumn).toList());
    return new JoinPlacement(join, probe, build, segmentCount).cheapest(estimator.hints());
  }

  private Side side(Node node, ImmutableBitSet needed, List<Integer> keys) {
    double width = Math.max(columns.widthBytes(needed.intersect(node.columns())), 1);
    return new Side(place(node, needed), estimator.rows(node) * width, keys);
  }

  /// Sums of floats, and any_value, depend on the order of the rows, so no aggregate is repeated.
  private Placed aggregate(Placed input, Node.Aggregate whole) {
    List<Integer> keys = whole.keys();
    if (keys.isEmpty() && input.onItsOnlySegment().locus() instanceof Whole) {
      return aggregate(
          input.onItsOnlySegment().computedOnce(), Phase.SINGLE, keys, whole.measures());
    }
    if (!(input.locus() instanceof Partitioned locus)
        || locus.positionsIn(keys) != null
        || locus.onlyShard() != null) {
      return aggregate(input.computedOnce(), Phase.SINGLE, keys, whole.measures());
    }
    if (!Measures.canSplit(whole.measures())) {
      return aggregate(
          keys.isEmpty() ? input.gather() : input.hashedOn(keys),
          Phase.SINGLE,
          keys,
          whole.measures());
    }
    double groups = estimator.rows(whole);
    if (!keys.isEmpty()
        && groups * segmentCount > estimator.rows(whole.input()) * MOST_PARTIAL_SHARE) {
      return aggregate(input.hashedOn(keys), Phase.SINGLE, keys, whole.measures());
    }
    Measures steps = Measures.split(whole.measures(), columns);
    Placed partial = aggregate(input, Phase.PARTIAL, keys, steps.partial());
    Placed together = groups <= MOST_GATHERED_GROUPS ? partial.gather() : partial.hashedOn(keys);
    return aggregate(together, Phase.FINAL, keys, steps.merged());
  }

  private static Placed aggregate(
      Placed input, Phase phase, List<Integer> keys, List<Measure> measures) {
    return input.under(new Node.Aggregate(input.node(), phase, keys, measures));
  }

  /// Each partition must be in one process. Peers may come in any order, so no window is repeated.
  private static Placed window(Placed input, Node.Window window) {
    List<Integer> keys = window.partition();
    Placed together = input.computedOnce();
    if (input.locus() instanceof Partitioned locus && locus.positionsIn(keys) == null) {
      together = keys.isEmpty() ? input.gather() : input.hashedOn(keys);
    }
    return together.under(new Node.Window(together.node(), keys, window.order(), window.values()));
  }

  private static Placed sort(Placed input, Node.Sort sort) {
    if (input.locus() instanceof Whole) {
      return input
          .computedOnce()
          .under(new Node.Sort(input.node(), sort.keys(), sort.offset(), sort.count()));
    }
    Placed merged = input.under(new Node.Sort(input.node(), sort.keys(), 0, sort.end())).gather();
    return merged.under(new Node.Sort(merged.node(), List.of(), sort.offset(), sort.count()));
  }

  private Placed union(Node.Union union) {
    List<Placed> inputs =
        union.branches().stream()
            .map(branch -> place(branch.input(), ImmutableBitSet.of(branch.ids())))
            .toList();
    Locus locus = locusOf(union, inputs);
    var branches = new ArrayList<Branch>();
    for (Placed input : inputs) {
      Placed moved = locus instanceof Whole whole ? input.at(whole.site()) : input.spread();
      branches.add(new Branch(moved.node(), union.branches().get(branches.size()).ids()));
    }
    return new Placed(new Node.Union(branches, union.ids()), locus);
  }

  private static Locus locusOf(Node.Union union, List<Placed> inputs) {
    Site site = Site.ANYWHERE;
    for (Placed input : inputs) {
      if (!(input.locus() instanceof Whole whole)) {
        return commonHash(union, inputs);
      }
      site = Objects.requireNonNullElse(site.meet(whole.site()), Site.COORDINATOR);
    }
    return inputs.stream().allMatch(input -> input.locus() instanceof Replicated)
        ? new Replicated(site)
        : new Single(site);
  }

  private static Partitioned commonHash(Node.Union union, List<Placed> inputs) {
    List<Integer> common = null;
    for (int index = 0; index < inputs.size(); index++) {
      List<Integer> positions =
          inputs.get(index).locus() instanceof Partitioned locus
              ? locus.positionsIn(union.branches().get(index).ids())
              : null;
      if (positions == null || (common != null && !common.equals(positions))) {
        return Partitioned.STREWN;
      }
      common = positions;
    }
    return Partitioned.hashedOn(requireNonNull(common).stream().map(union.ids()::get).toList());
  }
}
