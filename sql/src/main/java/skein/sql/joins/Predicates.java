package skein.sql.joins;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.Exprs;
import skein.sql.expression.Conditions;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.logical.Columns;
import skein.sql.logical.Subtrees;

/// The conditions of a join graph, sorted by where they apply. Those on one relation are put on it,
/// with all that can be derived for it. Equalities between columns become classes, any two of whose
/// columns make a join key.
final class Predicates {
  /// Columns that are all equal, one from each of `relations`.
  record EqualColumns(long relations, List<Integer> ids) {}

  /// A condition that needs all of `relations`.
  ///
  /// @param oneSide for an equality, the relations of its left operand; otherwise 0
  /// @param otherSide the relations of its right operand
  record Spanning(Expr condition, long relations, long oneSide, long otherSide) {
    /// Whether the join of two sets is the first that can test the condition.
    boolean startsToApply(long left, long right) {
      return covers(left | right, relations)
          && !covers(left, relations)
          && !covers(right, relations);
    }

    boolean isKeyBetween(long left, long right) {
      return oneSide != 0
          && otherSide != 0
          && ((covers(left, oneSide) && covers(right, otherSide))
              || (covers(right, oneSide) && covers(left, otherSide)));
    }
  }

  private final List<Operand> operands;
  private final List<ImmutableBitSet> offered = new ArrayList<>();
  private final List<List<Expr>> local = new ArrayList<>();
  private final List<EqualColumns> classes = new ArrayList<>();
  private final List<Spanning> spanning = new ArrayList<>();
  private final long[] prerequisites;
  private long attached;

  Predicates(JoinGraph graph, Columns columns) {
    operands = new ArrayList<>(graph.operands());
    prerequisites = new long[operands.size()];
    for (int relation = 0; relation < operands.size(); relation++) {
      Operand operand = operands.get(relation);
      ImmutableBitSet own = operand.node().columns();
      offered.add(operand.mark() == null ? own : own.set(operand.mark().id()));
      local.add(new ArrayList<>());
      if (operand.isAttached()) {
        attached |= 1L << relation;
        prerequisites[relation] = relationsOf(operand.reads()) & ~(1L << relation);
      }
    }
    var equal = new ArrayList<ImmutableBitSet>();
    graph.conditions().forEach(condition -> place(condition, equal));
    equal.forEach(members -> addClass(members, columns));
    for (int relation = 0; relation < operands.size(); relation++) {
      if (operands.get(relation).isAttached()) {
        inheritBounds(relation);
      }
      operands.set(relation, operands.get(relation).filtered(local.get(relation)));
    }
  }

  static boolean covers(long relations, long subset) {
    return (subset & ~relations) == 0;
  }

  /// With their own conditions applied.
  List<Operand> operands() {
    return operands;
  }

  List<EqualColumns> classes() {
    return classes;
  }

  List<Spanning> spanning() {
    return spanning;
  }

  long all() {
    return -1L >>> (Long.SIZE - operands.size());
  }

  long attached() {
    return attached;
  }

  /// The relations that must be joined before an attached one.
  long prerequisites(int relation) {
    return prerequisites[relation];
  }

  int relationOf(int column) {
    int relation = 0;
    while (!offered.get(relation).get(column)) {
      relation++;
    }
    return relation;
  }

  long relationsOf(ImmutableBitSet columns) {
    long relations = 0;
    for (int column : columns) {
      relations |= 1L << relationOf(column);
    }
    return relations;
  }

  /// The relations that read any of the tables, or none unless they read them all.
  long relationsReading(Set<String> tables) {
    long relations = 0;
    var missing = new HashSet<>(tables);
    for (int relation = 0; relation < operands.size(); relation++) {
      if (missing.removeAll(Subtrees.aliases(operands.get(relation).node()))) {
        relations |= 1L << relation;
      }
    }
    return missing.isEmpty() ? relations : 0;
  }

  /// The first column of the class that is among `relations`.
  int member(EqualColumns equal, long relations) {
    for (int id : equal.ids()) {
      if (covers(relations, 1L << relationOf(id))) {
        return id;
      }
    }
    throw new IllegalArgumentException("no such column");
  }

  Spanning describe(Expr condition) {
    long relations = relationsOf(Expressions.columns(condition));
    return JoinKeys.isEquality(condition)
        ? new Spanning(
            condition,
            relations,
            relationsOf(Expressions.columns(condition.operands().getFirst())),
            relationsOf(Expressions.columns(condition.operands().getLast())))
        : new Spanning(condition, relations, 0, 0);
  }

  private void place(Expr condition, List<ImmutableBitSet> equal) {
    ImmutableBitSet read = Expressions.columns(condition);
    long relations = read.isEmpty() ? 1 : relationsOf(read);
    boolean isInner = (relations & attached) == 0;
    if (isInner && Long.bitCount(relations) == 1) {
      local.get(Long.numberOfTrailingZeros(relations)).add(condition);
    } else if (isInner && isColumnEquality(condition)) {
      merge(read, equal);
    } else {
      spanning.add(describe(condition));
      if (condition instanceof Expr.Or or) {
        deriveFilters(or, relations & ~attached);
      }
    }
  }

  private static void merge(ImmutableBitSet pair, List<ImmutableBitSet> equal) {
    ImmutableBitSet merged =
        equal.stream().filter(pair::intersects).reduce(pair, ImmutableBitSet::union);
    equal.removeIf(pair::intersects);
    equal.add(merged);
  }

  private void deriveFilters(Expr.Or or, long relations) {
    for (long rest = relations; rest != 0; rest &= rest - 1) {
      int relation = Long.numberOfTrailingZeros(rest);
      Conditions.split(Conditions.implied(or, offered.get(relation)))
          .forEach(filter -> addLocal(relation, filter));
    }
  }

  private void addClass(ImmutableBitSet members, Columns columns) {
    var ids = new ArrayList<Integer>();
    long relations = 0;
    for (int id : members) {
      int relation = relationOf(id);
      if (covers(relations, 1L << relation)) {
        int first = member(new EqualColumns(relations, ids), 1L << relation);
        addLocal(relation, JoinKeys.equality(first, id, columns));
      } else {
        relations |= 1L << relation;
        ids.add(id);
      }
      for (int other : members.clear(id)) {
        copyBounds(id, other);
      }
    }
    classes.add(new EqualColumns(relations, ids));
  }

  /// Only rows that match matter in an attached relation, so it takes on the bounds of its keys.
  private void inheritBounds(int relation) {
    for (Expr condition : operands.get(relation).on()) {
      if (isColumnEquality(condition) && Expressions.columns(condition).cardinality() == 2) {
        ImmutableBitSet pair = Expressions.columns(condition);
        ImmutableBitSet own = pair.intersect(operands.get(relation).node().columns());
        if (own.cardinality() == 1) {
          copyBounds(pair.except(own).nth(0), own.nth(0));
        }
      }
    }
  }

  /// Gives the column `to` the comparisons with constants that `from` has.
  private void copyBounds(int from, int to) {
    for (Expr condition : List.copyOf(local.get(relationOf(from)))) {
      boolean isBound =
          condition instanceof Expr.In(Expr.Input _, _)
              || condition instanceof Expr.Compare(_, Expr.Input _, Expr.Constant _);
      if (isBound && Expressions.columns(condition).get(from)) {
        addLocal(relationOf(to), Exprs.renumber(condition, _ -> to));
      }
    }
  }

  private void addLocal(int relation, Expr condition) {
    if (!local.get(relation).contains(condition)) {
      local.get(relation).add(condition);
    }
  }

  private static boolean isColumnEquality(Expr condition) {
    return condition instanceof Expr.Compare(var comparison, Expr.Input _, Expr.Input _)
        && comparison == Comparison.EQUAL;
  }
}
