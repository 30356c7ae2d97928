package skein.sql.joins;

import static skein.sql.joins.Predicates.covers;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.joins.JoinMethods.Request;
import skein.sql.joins.JoinSearch.Leaf;
import skein.sql.joins.JoinSearch.Pair;
import skein.sql.joins.JoinSearch.Tree;
import skein.sql.joins.Predicates.EqualColumns;
import skein.sql.joins.Predicates.Spanning;
import skein.sql.logical.Node;

/// Makes the nodes of a chosen join tree, with each condition at the lowest join that can test it.
record JoinBuilder(Predicates predicates, JoinSizes sizes, JoinMethods methods) {
  Node build(Tree tree) {
    return switch (tree) {
      case Leaf leaf -> operand(leaf).node();
      case Pair pair ->
          pair.right() instanceof Leaf right && operand(right).isAttached()
              ? attach(pair, operand(right))
              : inner(pair);
    };
  }

  private Node inner(Pair pair) {
    long left = pair.left().relations();
    long right = pair.right().relations();
    var conditions = new ArrayList<Expr>();
    for (EqualColumns equal : predicates.classes()) {
      if ((equal.relations() & left) != 0 && (equal.relations() & right) != 0) {
        conditions.add(
            JoinKeys.equality(
                predicates.member(equal, left),
                predicates.member(equal, right),
                methods.columns()));
      }
    }
    for (Spanning spanning : predicates.spanning()) {
      if (spanning.startsToApply(left, right)) {
        conditions.add(spanning.condition());
      }
    }
    Node rightRows = build(pair.right());
    return join(
        pair,
        new Request(JoinKind.INNER, build(pair.left()), rightRows, conditions, null, pair.rows()));
  }

  private Node attach(Pair pair, Operand operand) {
    var filters = new ArrayList<Expr>();
    for (Spanning spanning : predicates.spanning()) {
      if (covers(pair.relations(), spanning.relations())
          && !covers(pair.left().relations(), spanning.relations())) {
        filters.add(spanning.condition());
      }
    }
    double rows =
        filters.isEmpty() ? pair.rows() : pair.left().rows() * sizes.growth(indexOf(pair.right()));
    var request =
        new Request(
            operand.kind(),
            build(pair.left()),
            onlyRowsThatMatter(operand),
            operand.on(),
            operand.mark(),
            rows);
    return Node.filter(join(pair, request), filters);
  }

  /// One row settles an EXISTS that does not depend on the other side.
  private static Node onlyRowsThatMatter(Operand operand) {
    boolean returnsItsRows = operand.kind() == JoinKind.LEFT || operand.kind() == JoinKind.FULL;
    return returnsItsRows || !operand.reads().isEmpty()
        ? operand.node()
        : new Node.Sort(operand.node(), List.of(), 0, 1L);
  }

  /// @param asPaired with the pair's left as its probe side
  private Node join(Pair pair, Request asPaired) {
    return methods.plan(pair.buildsLeft() ? asPaired.mirrored() : asPaired, pair.mayMirror());
  }

  private Operand operand(Leaf leaf) {
    return predicates.operands().get(indexOf(leaf));
  }

  private static int indexOf(Tree leaf) {
    return Long.numberOfTrailingZeros(leaf.relations());
  }
}
