package skein.sql.joins;

import static java.util.Objects.requireNonNull;
import static skein.sql.joins.Predicates.covers;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.sql.hint.Hint;
import skein.sql.hint.Hints;
import skein.sql.joins.Predicates.EqualColumns;
import skein.sql.joins.Predicates.Spanning;
import skein.sql.logical.Subtrees;

/// Finds the cheapest tree of joins, bushy or not: by dynamic programming over all subsets of the
/// relations, or greedily if there are too many. Products are made only where they cannot be
/// avoided, or with a single row.
final class JoinSearch {
  /// The search takes three times as long with each further relation.
  private static final int MAX_EXHAUSTIVE_RELATIONS = 10;

  // Costs are per row, in units of making one row of a join's result. Probing is cheap because a
  // runtime filter drops most rows that have no match before they leave their scan.
  private static final double BUILD_COST = 2;
  private static final double PROBE_COST = 0.2;

  sealed interface Tree {
    long relations();

    double rows();

    double cost();
  }

  record Leaf(long relations, double rows) implements Tree {
    @Override
    public double cost() {
      return 0;
    }
  }

  /// @param right is the attached relation, if the join has one
  /// @param mayMirror whether nothing but cost speaks for the side that builds
  record Pair(
      Tree left,
      Tree right,
      boolean buildsLeft,
      boolean mayMirror,
      long relations,
      double rows,
      double cost)
      implements Tree {}

  private enum Link {
    NONE,
    CONDITION,
    KEY
  }

  private final Predicates predicates;
  private final JoinSizes sizes;
  private final Hints hints;
  private final Map<Long, Double> rowCounts = new HashMap<>();

  /// The relations that change with each round of a loop.
  private long changing;

  JoinSearch(Predicates predicates, JoinSizes sizes, Hints hints) {
    this.hints = hints;
    this.predicates = predicates;
    this.sizes = sizes;
    for (int relation = 0; relation < predicates.operands().size(); relation++) {
      if (!Subtrees.loopsRead(predicates.operands().get(relation).node()).isEmpty()) {
        changing |= 1L << relation;
      }
    }
  }

  /// @param relations with the prerequisites of those that are attached
  Tree cheapest(long relations) {
    var leaves = new ArrayList<Tree>();
    for (long rest = relations; rest != 0; rest &= rest - 1) {
      leaves.add(new Leaf(Long.lowestOneBit(rest), sizes.rowsOf(Long.numberOfTrailingZeros(rest))));
    }
    if (!hints.isEmpty()) {
      hints.all(Hint.Leading.class).forEach(hint -> follow(hint, leaves));
    }
    if (leaves.size() > MAX_EXHAUSTIVE_RELATIONS) {
      return greedy(leaves);
    }
    Tree withoutProducts = exhaustive(leaves, false);
    return withoutProducts != null ? withoutProducts : requireNonNull(exhaustive(leaves, true));
  }

  /// Replaces the trees that a hint names by their join.
  private void follow(Hint.Leading hint, List<Tree> trees) {
    if (Long.bitCount(predicates.relationsReading(hint.tables())) < 2) {
      return;
    }
    var unused = new ArrayList<>(trees);
    Tree joined = ordered(hint.order(), unused);
    if (joined == null) {
      hints.refuse(hint, "an outer join, a subquery or another hint does not allow that order");
    } else {
      trees.retainAll(unused);
      trees.addFirst(joined);
      hints.follow(hint);
    }
  }

  /// Null if the order is impossible.
  private @Nullable Tree ordered(Hint.Order order, List<Tree> unused) {
    return switch (order) {
      case Hint.Single(String table) -> {
        long relation = predicates.relationsReading(Set.of(table));
        Tree leaf =
            unused.stream().filter(tree -> tree.relations() == relation).findFirst().orElse(null);
        unused.remove(leaf);
        yield leaf;
      }
      case Hint.Joined joined -> {
        Tree outer = ordered(joined.outer(), unused);
        Tree inner = ordered(joined.inner(), unused);
        Pair pair = outer == null || inner == null ? null : join(outer, inner, true);
        yield pair == null || !joined.isDirected()
            ? pair
            : building(pair.left().equals(inner), pair);
      }
    };
  }

  private @Nullable Pair building(boolean left, Pair pair) {
    return left && isMark(pair.right())
        ? null
        : new Pair(
            pair.left(), pair.right(), left, false, pair.relations(), pair.rows(), pair.cost());
  }

  private boolean isMark(Tree tree) {
    return isAttached(tree)
        && predicates.operands().get(Long.numberOfTrailingZeros(tree.relations())).kind()
            == JoinKind.MARK;
  }

  private @Nullable Tree exhaustive(List<Tree> leaves, boolean allowsProducts) {
    var best = new @Nullable Tree[1 << leaves.size()];
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      best[1 << leaf] = leaves.get(leaf);
    }
    for (int set = 1; set < best.length; set++) {
      // Each split is met once, with the set's last relation on the right.
      int candidates = set & ~Integer.highestOneBit(set);
      for (int part = candidates; part != 0; part = (part - 1) & candidates) {
        Tree one = best[part];
        Tree other = one == null ? null : best[set & ~part];
        if (one != null && other != null) {
          Pair pair = join(one, other, allowsProducts);
          Tree known = best[set];
          if (pair != null && (known == null || pair.cost() < known.cost())) {
            best[set] = pair;
          }
        }
      }
    }
    return best[best.length - 1];
  }

  private Tree greedy(List<Tree> trees) {
    while (trees.size() > 1) {
      Pair linked = smallestJoin(trees, false);
      Pair next = linked != null ? linked : requireNonNull(smallestJoin(trees, true));
      trees.removeIf(tree -> covers(next.relations(), tree.relations()));
      trees.addFirst(next);
    }
    return trees.getFirst();
  }

  private @Nullable Pair smallestJoin(List<Tree> trees, boolean allowsProducts) {
    Pair smallest = null;
    for (int first = 0; first < trees.size(); first++) {
      for (int second = first + 1; second < trees.size(); second++) {
        Pair pair = join(trees.get(first), trees.get(second), allowsProducts);
        if (pair != null && (smallest == null || pair.rows() < smallest.rows())) {
          smallest = pair;
        }
      }
    }
    return smallest;
  }

  /// Null if the two cannot be joined yet, or only by a product that is not allowed.
  private @Nullable Pair join(Tree one, Tree other, boolean allowsProducts) {
    if (isAttached(one)) {
      return isAttached(other) ? null : attach(other, one);
    }
    if (isAttached(other)) {
      return attach(one, other);
    }
    Link link = link(one.relations(), other.relations());
    if (link == Link.NONE && !allowsProducts && Math.min(one.rows(), other.rows()) > 1) {
      return null;
    }
    return pair(one, other, prefersToBuild(one, other), link == Link.KEY);
  }

  private @Nullable Pair attach(Tree left, Tree attached) {
    int relation = Long.numberOfTrailingZeros(attached.relations());
    if (!covers(left.relations(), predicates.prerequisites(relation))) {
      return null;
    }
    JoinGraph.Operand operand = predicates.operands().get(relation);
    boolean buildsLeft = !isMark(attached) && prefersToBuild(left, attached);
    boolean hasKey = operand.on().isEmpty() || operand.on().stream().anyMatch(JoinKeys::isEquality);
    return pair(left, attached, buildsLeft, hasKey);
  }

  /// The smaller side builds, unless only the other can keep its hash table from round to round.
  private boolean prefersToBuild(Tree one, Tree other) {
    boolean oneChanges = (one.relations() & changing) != 0;
    boolean otherChanges = (other.relations() & changing) != 0;
    return oneChanges == otherChanges ? one.rows() < other.rows() : otherChanges;
  }

  private Pair pair(Tree left, Tree right, boolean buildsLeft, boolean hasKey) {
    long relations = left.relations() | right.relations();
    double rows = rowCounts.computeIfAbsent(relations, sizes::rows);
    double built = (buildsLeft ? left : right).rows();
    double probing = (buildsLeft ? right : left).rows();
    double matching = probing * (hasKey ? PROBE_COST : built);
    double cost = left.cost() + right.cost() + built * BUILD_COST + matching + rows;
    boolean mayMirror = (relations & changing) == 0 && !isMark(right);
    return new Pair(left, right, buildsLeft, mayMirror, relations, rows, cost);
  }

  private Link link(long left, long right) {
    for (EqualColumns equal : predicates.classes()) {
      if ((equal.relations() & left) != 0 && (equal.relations() & right) != 0) {
        return Link.KEY;
      }
    }
    Link link = Link.NONE;
    for (Spanning spanning : predicates.spanning()) {
      if (spanning.isKeyBetween(left, right)) {
        return Link.KEY;
      }
      if (spanning.startsToApply(left, right)) {
        link = Link.CONDITION;
      }
    }
    return link;
  }

  private boolean isAttached(Tree tree) {
    return tree instanceof Leaf && covers(predicates.attached(), tree.relations());
  }
}
