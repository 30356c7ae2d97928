package skein.sql.joins;

import static skein.sql.joins.Predicates.covers;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.JoinKind;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.joins.JoinSearch.Leaf;
import skein.sql.joins.JoinSearch.Pair;
import skein.sql.joins.JoinSearch.Tree;
import skein.sql.joins.Predicates.EqualColumns;
import skein.sql.joins.Predicates.Spanning;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;

/// Makes the nodes of a chosen join tree, with each condition at the lowest join that can test it.
record JoinBuilder(Predicates predicates, JoinSizes sizes, Columns columns) {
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
    JoinKeys keys = keys(pair, build(pair.right()));
    for (EqualColumns equal : predicates.classes()) {
      if ((equal.relations() & left) != 0 && (equal.relations() & right) != 0) {
        keys.add(
            JoinKeys.equality(
                predicates.member(equal, left), predicates.member(equal, right), columns));
      }
    }
    for (Spanning spanning : predicates.spanning()) {
      if (spanning.startsToApply(left, right)) {
        keys.add(spanning.condition());
      }
    }
    return keys.join(JoinKind.INNER, null, pair.rows());
  }

  private Node attach(Pair pair, Operand operand) {
    var filters = new ArrayList<Expr>();
    for (Spanning spanning : predicates.spanning()) {
      if (covers(pair.relations(), spanning.relations())
          && !covers(pair.left().relations(), spanning.relations())) {
        filters.add(spanning.condition());
      }
    }
    double rows = pair.left().rows() * sizes.growth(indexOf(pair.right()));
    return Node.filter(attach(pair, operand, rows), filters);
  }

  private Node attach(Pair pair, Operand operand, double rows) {
    JoinKeys keys = keys(pair, onlyRowsThatMatter(operand));
    operand.on().forEach(keys::add);
    Node.Mark mark = operand.mark();
    if (mark != null
        && operand.on().isEmpty()
        && mark.test() instanceof Expr.Compare test
        && test.comparison() == Comparison.EQUAL
        && keys.isKey(test)) {
      keys.add(test);
      return keys.join(JoinKind.MARK_IN, new Node.Mark(mark.id(), null), rows);
    }
    return keys.join(pair.buildsLeft() ? mirror(operand.kind()) : operand.kind(), mark, rows);
  }

  /// One row settles an EXISTS that does not depend on the other side.
  private static Node onlyRowsThatMatter(Operand operand) {
    boolean returnsItsRows = operand.kind() == JoinKind.LEFT || operand.kind() == JoinKind.FULL;
    return returnsItsRows || !operand.reads().isEmpty()
        ? operand.node()
        : new Node.Sort(operand.node(), List.of(), 0, 1L);
  }

  private JoinKeys keys(Pair pair, Node right) {
    Node left = build(pair.left());
    return pair.buildsLeft()
        ? new JoinKeys(right, left, columns)
        : new JoinKeys(left, right, columns);
  }

  private static JoinKind mirror(JoinKind kind) {
    return switch (kind) {
      case LEFT -> JoinKind.RIGHT;
      case LEFT_SEMI -> JoinKind.RIGHT_SEMI;
      case LEFT_ANTI -> JoinKind.RIGHT_ANTI;
      case FULL -> kind;
      default -> throw new IllegalArgumentException(kind + " has no mirror");
    };
  }

  private Operand operand(Leaf leaf) {
    return predicates.operands().get(indexOf(leaf));
  }

  private static int indexOf(Tree leaf) {
    return Long.numberOfTrailingZeros(leaf.relations());
  }
}
