package skein.sql.distribution;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.Slice;
import skein.sql.distribution.Locus.Partitioned;
import skein.sql.distribution.Locus.Replicated;
import skein.sql.distribution.Locus.Single;
import skein.sql.distribution.Locus.Whole;
import skein.sql.expression.Expressions;
import skein.sql.hint.Hint;
import skein.sql.hint.Hints;
import skein.sql.logical.Node;
import skein.sql.logical.Subtrees;

/// Brings the two sides of a join together by moving the fewest bytes.
final class JoinPlacement {
  /// Gathering also gives up the other segments' processors.
  private static final double GATHER_PENALTY = 2;

  /// One input of the join.
  ///
  /// @param keys its column in each of the join's keys
  record Side(Placed placed, double bytes, List<Integer> keys) {
    List<Integer> keysAt(List<Integer> positions) {
      return positions.stream().map(keys::get).toList();
    }
  }

  private record Option(Placed probe, Placed build, Locus locus, double cost) {}

  private final Node.Join join;
  private final Side probe;
  private final Side build;
  private final int segmentCount;

  JoinPlacement(Node.Join join, Side probe, Side build, int segmentCount) {
    this.join = join;
    this.probe = probe;
    this.build = build;
    this.segmentCount = segmentCount;
  }

  Placed cheapest(Hints hints) {
    List<Option> options =
        probe.placed().locus() instanceof Whole left
                && build.placed().locus() instanceof Whole right
            ? List.of(inOneProcess(left, right))
            : options();
    options = allowed(hints, options, join.probe(), Option::probe);
    options = allowed(hints, options, join.build(), Option::build);
    Option best = Collections.min(options, Comparator.comparingDouble(Option::cost));
    return new Placed(join.withInputs(best.probe().node(), best.build().node()), best.locus());
  }

  private static List<Option> allowed(
      Hints hints, List<Option> options, Node input, Function<Option, Placed> side) {
    return hints.narrow(
        hints.choices(Hint.Topic.MOTION, () -> Subtrees.aliases(input)),
        options,
        (option, hint) ->
            side.apply(option).node() instanceof Node.Motion motion
                && hint.way() == wayOf(motion.kind()));
  }

  private static Hint.Way wayOf(Slice.Motion motion) {
    return switch (motion) {
      case Slice.Motion.Broadcast _ -> Hint.Way.BROADCAST;
      case Slice.Motion.Redistribute _, Slice.Motion.ToOwner _ -> Hint.Way.REDISTRIBUTE;
      case Slice.Motion.Gather _, Slice.Motion.Result _ -> Hint.Way.GATHER;
    };
  }

  private Option inOneProcess(Whole left, Whole right) {
    Site site =
        Objects.requireNonNullElse(
            left.site().meet(right.site()),
            left.site().equals(Site.COORDINATOR) ? right.site() : left.site());
    boolean isRepeatable =
        left instanceof Replicated
            && right instanceof Replicated
            && join.expressions().stream().noneMatch(Expressions::isVolatile);
    Locus locus = isRepeatable ? new Replicated(site) : new Single(site);
    return new Option(probe.placed().at(site), build.placed().at(site), locus, 0);
  }

  /// In order of preference among those that cost the same.
  private List<Option> options() {
    var options = new ArrayList<Option>();
    // IN needs to know whether the whole subquery is empty or has a NULL.
    boolean canHash = !join.keys().isEmpty() && join.kind() != JoinKind.MARK_IN;
    if (!decidesOnBuildRows() && probe.placed().locus() instanceof Partitioned locus) {
      options.add(
          new Option(
              probe.placed(), build.placed().everywhere(), twinned(locus), copying(build, locus)));
    }
    if (!decidesOnProbeRows() && build.placed().locus() instanceof Partitioned locus) {
      options.add(
          new Option(
              probe.placed().everywhere(), build.placed(), twinned(locus), copying(probe, locus)));
    }
    if (canHash) {
      for (Side side : List.of(probe, build)) {
        List<Integer> positions =
            side.placed().locus() instanceof Partitioned locus
                ? locus.positionsIn(side.keys())
                : null;
        if (positions != null) {
          options.add(hashedOn(positions));
        }
      }
      options.add(hashedOn(IntStream.range(0, join.keys().size()).boxed().toList()));
    }
    Option local = onOneSegment();
    if (local != null) {
      options.add(local);
    }
    options.add(gathered());
    return options;
  }

  /// @param positions which of the join's keys to hash
  private Option hashedOn(List<Integer> positions) {
    double cost = 0;
    for (Side side : List.of(probe, build)) {
      cost += side.placed().isHashedOn(side.keysAt(positions)) ? 0 : side.bytes();
    }
    Placed left = probe.placed().hashedOn(probe.keysAt(positions));
    Placed right = build.placed().hashedOn(build.keysAt(positions));
    return new Option(
        left, right, meet((Partitioned) left.locus(), (Partitioned) right.locus()), cost);
  }

  /// For sides that are all on one shard's segment, or can be computed there.
  private @Nullable Option onOneSegment() {
    if (probe.placed().onItsOnlySegment().locus() instanceof Whole left
        && build.placed().onItsOnlySegment().locus() instanceof Whole right) {
      Site site = left.site().meet(right.site());
      return site == null ? null : new Option(probe.placed(), build.placed(), new Single(site), 0);
    }
    return null;
  }

  private Option gathered() {
    Site site = Site.ANYWHERE;
    double bytes = 0;
    for (Side side : List.of(probe, build)) {
      if (side.placed().locus() instanceof Whole whole) {
        site = whole.site();
      } else {
        bytes += side.bytes();
      }
    }
    return new Option(
        probe.placed().at(site), build.placed().at(site), new Single(site), bytes * GATHER_PENALTY);
  }

  private double copying(Side side, Partitioned destination) {
    if (side.placed().locus() instanceof Replicated) {
      return 0;
    }
    return side.bytes() * (destination.onlyShard() == null ? segmentCount : 1);
  }

  /// The NULLs that an outer join makes are on any segment, so only its preserved side still tells
  /// where a row is.
  private Partitioned meet(Partitioned left, Partitioned right) {
    var keys = new ArrayList<ImmutableBitSet>();
    for (int part = 0; part < left.keys().size() && join.kind() != JoinKind.FULL; part++) {
      ImmutableBitSet none = ImmutableBitSet.of();
      keys.add(
          (decidesOnBuildRows() ? none : left.keys().get(part))
              .union(decidesOnProbeRows() ? none : right.keys().get(part)));
    }
    boolean sameShard =
        left.onlyShard() != null
            && right.onlyShard() != null
            && Site.areSame(left.onlyShard(), right.onlyShard());
    return new Partitioned(keys, sameShard ? left.onlyShard() : null);
  }

  private Partitioned twinned(Partitioned locus) {
    Partitioned result = locus;
    if (join.kind() == JoinKind.INNER) {
      for (JoinKey key : join.keys()) {
        result =
            result
                .withTwin(key.probeColumn(), key.buildColumn())
                .withTwin(key.buildColumn(), key.probeColumn());
      }
    }
    return result;
  }

  /// Whether the fate of a probe row depends on all its matches, so that it must not be copied.
  private boolean decidesOnProbeRows() {
    return switch (join.kind()) {
      case LEFT, FULL, LEFT_SEMI, LEFT_ANTI, MARK, MARK_IN -> true;
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> false;
    };
  }

  private boolean decidesOnBuildRows() {
    return switch (join.kind()) {
      case RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI -> true;
      case INNER, LEFT, LEFT_SEMI, LEFT_ANTI, MARK, MARK_IN -> false;
    };
  }
}
