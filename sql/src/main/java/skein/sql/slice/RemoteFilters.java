package skein.sql.slice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.catalog.Distribution;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.sql.estimate.Estimator;
import skein.sql.expression.Expressions;
import skein.sql.logical.Node;
import skein.sql.varying.Varying;

/// Stands in for runtime filters beyond a motion, which they cannot cross. If the build keys all
/// come from a small scan that drops most of its rows, the senders get a copy of that scan and join
/// with it, which gives them a runtime filter of their own.
///
/// ```
/// Join on k                      Join on k
///   Motion                         Motion
///     large                 =>       Semi join on k
///   few                                large
///                                      Broadcast few
///                                  few
/// ```
final class RemoteFilters {
  /// The share of the motion's rows that may be left for the copy to be worth its slice.
  private static final double MOST_SURVIVING_SHARE = 0.3;

  /// The rows of the copy, as a share of the motion's.
  private static final double MOST_COPIED_SHARE = 0.05;

  private static final double FEWEST_MOVED_ROWS = 10_000;

  /// A column that has all the values of some build keys, and perhaps more.
  private record Keys(Node node, int column) {}

  private final Estimator estimator;
  private final Map<Integer, Keys> byFilter = new HashMap<>();

  RemoteFilters(Estimator estimator) {
    this.estimator = estimator;
  }

  void register(int filterId, Node build, int column) {
    byFilter.put(filterId, new Keys(build, column));
  }

  /// How many different keys the join that makes a filter is expected to have.
  double keyCount(int filterId) {
    Keys keys = requireNonNull(byFilter.get(filterId));
    return Math.min(
        estimator.rows(keys.node()), estimator.profile(keys.node(), keys.column()).distinct());
  }

  /// The motion's input, thinned by the best stand-in for any of `filters`.
  Node below(Node.Motion motion, RuntimeFilters filters) {
    Node input = motion.input();
    if (filters.pending().isEmpty() || !motion.order().isEmpty()) {
      return input;
    }
    double rows = estimator.rows(input);
    Node best = input;
    double bestShare = rows < FEWEST_MOVED_ROWS ? 0 : MOST_SURVIVING_SHARE;
    for (RuntimeFilter filter : filters.pending()) {
      var scans = new ArrayList<Keys>();
      trace(requireNonNull(byFilter.get(filter.id())), scans);
      for (Keys keys : scans) {
        double share =
            estimator.profile(keys.node(), keys.column()).distinct()
                / estimator.profile(input, filter.column()).domain();
        if (share < bestShare
            && estimator.rows(keys.node()) < rows * MOST_COPIED_SHARE
            && estimator.unfilteredRows(keys.node()) < rows) {
          bestShare = share;
          best = semiJoin(input, filter.column(), keys, rows * share);
        }
      }
    }
    return best;
  }

  /// Finds the scans that have every value of `keys`, and give the same rows when they are
  /// repeated.
  private static void trace(Keys keys, List<Keys> scans) {
    int column = keys.column();
    if (!keys.node().columns().get(column)) {
      return;
    }
    switch (keys.node()) {
      case Node.Scan scan when scan.conditions().stream().noneMatch(Expressions::isVolatile) ->
          scans.add(keys);
      case Node.Unary unary -> trace(new Keys(unary.input(), column), scans);
      case Node.Join join -> {
        var equal = ImmutableBitSet.builder().set(column);
        for (JoinKey key : join.keys()) {
          if (keepsOnlyMatches(join)
              && (key.probeColumn() == column || key.buildColumn() == column)) {
            equal.set(key.probeColumn()).set(key.buildColumn());
          }
        }
        for (int id : equal.build()) {
          trace(new Keys(join.probe(), id), scans);
          trace(new Keys(join.build(), id), scans);
        }
      }
      default -> {}
    }
  }

  private static boolean keepsOnlyMatches(Node.Join join) {
    return join.kind() == JoinKind.INNER
        || join.kind() == JoinKind.LEFT_SEMI
        || join.kind() == JoinKind.RIGHT_SEMI;
  }

  private static Node semiJoin(Node input, int column, Keys keys, double rows) {
    boolean isReplicated =
        ((Node.Scan) keys.node()).table().distribution() instanceof Distribution.Replicated;
    Placement senders = isReplicated ? new Placement.OneSegment(0) : new Placement.AllSegments();
    return new Node.Join(
        JoinKind.LEFT_SEMI,
        input,
        new Node.Motion(keys.node(), Varying.fixed(senders), new Motion.Broadcast(), List.of()),
        List.of(new JoinKey(column, keys.column(), false)),
        List.of(),
        null,
        rows,
        null);
  }
}
