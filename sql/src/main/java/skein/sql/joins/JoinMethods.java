package skein.sql.joins;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.sql.estimate.Estimator;
import skein.sql.hint.Hint;
import skein.sql.hint.Hint.Way;
import skein.sql.hint.Hints;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;
import skein.sql.logical.Subtrees;

/// Chooses how one join finds its matches: by hashing, by merging or by trying all pairs.
record JoinMethods(Columns columns, Estimator estimator, Hints hints) {
  /// To sort a build row or to search for a probe row, in units of testing one pair.
  private static final double MERGE_COST = 50;

  /// A join whose inputs are settled.
  record Request(
      JoinKind kind,
      Node probe,
      Node build,
      List<Expr> conditions,
      Node.@Nullable Mark mark,
      double rows) {
    Request mirrored() {
      return new Request(
          kind.mirror(), /* probe= */ build, /* build= */ probe, conditions, mark, rows);
    }

    @Nullable Band band() {
      return Band.of(conditions, probe.columns(), build.columns());
    }
  }

  private record Option(Way way, Request request, double cost) {}

  /// @param mayMirror whether the inputs may still change places
  Node plan(Request request, boolean mayMirror) {
    List<Hint.Choice> choices =
        hints.choices(Hint.Topic.JOIN, () -> Subtrees.aliases(request.probe(), request.build()));
    if (choices.isEmpty() && request.band() == null) {
      return make(Way.HASH_JOIN, request);
    }
    List<Option> options = options(request);
    if (mayMirror) {
      options(request.mirrored()).stream()
          .filter(option -> option.way() == Way.MERGE_JOIN && isNarrower(option.request(), request))
          .forEach(options::add);
    }
    Option best =
        Collections.min(
            hints.narrow(choices, options, (option, hint) -> option.way() == hint.way()),
            Comparator.comparingDouble(Option::cost));
    if (best.way() == Way.NEST_LOOP) {
      // An index is searched for the keys of a join from its probe side.
      if (mustSearchIndex(request.probe())) {
        return make(Way.HASH_JOIN, request);
      }
      if (mayMirror && mustSearchIndex(request.build())) {
        return make(Way.HASH_JOIN, request.mirrored());
      }
    }
    return make(best.way(), best.request());
  }

  private static boolean isNarrower(Request one, Request other) {
    Band band = one.band();
    Band otherBand = other.band();
    return band != null && otherBand != null && band.share() < otherBand.share();
  }

  private boolean mustSearchIndex(Node side) {
    return side instanceof Node.Scan scan
        && hints.choices(Hint.Topic.SCAN, () -> Set.of(scan.alias())).stream()
            .anyMatch(hint -> hint.way() == Way.INDEX_SCAN && !hint.forbids());
  }

  /// In order of preference among those that cost the same.
  private List<Option> options(Request request) {
    double probing = estimator.rows(request.probe());
    double built = estimator.rows(request.build());
    JoinKeys keys = keys(request);
    List<Expr> equalities = request.conditions().stream().filter(keys::isKey).toList();
    double keyCount = 1;
    for (Expr equality : equalities) {
      keyCount *=
          estimator.selectivity(request.build()).profile(keys.buildOperand(equality)).distinct();
    }
    double pairs = probing * Math.max(built / keyCount, 1);
    boolean hasKeys = !equalities.isEmpty() || inTest(request, keys) != null;
    Band band = request.band();

    var options = new ArrayList<Option>();
    if (hasKeys) {
      options.add(new Option(Way.HASH_JOIN, request, pairs));
    }
    options.add(new Option(Way.NEST_LOOP, request, probing * built));
    if (hasKeys || band != null) {
      double sorting = (probing + built) * MERGE_COST;
      options.add(
          new Option(Way.MERGE_JOIN, request, sorting + pairs * (band == null ? 1 : band.share())));
    }
    return options;
  }

  /// A hash join without keys is a nested loop.
  private Node make(Way way, Request request) {
    Node.Mark mark = request.mark();
    if (way == Way.NEST_LOOP) {
      return new Node.Join(
          request.kind(),
          request.probe(),
          request.build(),
          List.of(),
          request.conditions(),
          mark,
          request.rows(),
          null);
    }
    JoinKeys keys = keys(request);
    request.conditions().forEach(keys::add);
    PlanNode.Merge merge = way == Way.MERGE_JOIN ? keys.merge(request.band()) : null;
    Expr test = inTest(request, keys);
    if (mark != null && test != null) {
      keys.add(test);
      return keys.join(JoinKind.MARK_IN, new Node.Mark(mark.id(), null), request.rows(), merge);
    }
    return keys.join(request.kind(), mark, request.rows(), merge);
  }

  /// The equality of an IN that nothing else ties to the outer row, which can be a key.
  private static @Nullable Expr inTest(Request request, JoinKeys keys) {
    Node.Mark mark = request.mark();
    return mark != null
            && request.conditions().isEmpty()
            && mark.test() instanceof Expr.Compare test
            && test.comparison() == Comparison.EQUAL
            && keys.isKey(test)
        ? test
        : null;
  }

  private JoinKeys keys(Request request) {
    return new JoinKeys(request.probe(), request.build(), columns);
  }
}
