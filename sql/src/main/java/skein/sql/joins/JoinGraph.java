package skein.sql.joins;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.sql.expression.Expressions;
import skein.sql.logical.Node;

/// Relations to be joined in any order, and the conditions that the result must meet.
///
/// @param conditions none is volatile
public record JoinGraph(List<Operand> operands, List<Expr> conditions) {
  public static final int MAX_OPERANDS = Long.SIZE;

  /// A relation, and how it joins. Unless that is INNER it is *attached*: it is the right side of
  /// an outer, semi, anti or mark join, whose left side must have the columns that `on` reads.
  public record Operand(Node node, JoinKind kind, List<Expr> on, Node.@Nullable Mark mark) {
    static Operand inner(Node node) {
      return new Operand(node, JoinKind.INNER, List.of(), null);
    }

    /// A condition that reads only the attached relation filters it. Such a one is left over when
    /// the other side turns out to be constants, as in the upsert of one row.
    public static Operand attached(
        Node node, JoinKind kind, List<Expr> on, Node.@Nullable Mark mark) {
      var own = new ArrayList<Expr>();
      var joining = new ArrayList<Expr>();
      for (Expr condition : on) {
        ImmutableBitSet read = Expressions.columns(condition);
        boolean filters =
            kind != JoinKind.FULL
                && !read.isEmpty()
                && node.columns().contains(read)
                && !Expressions.isVolatile(condition)
                && !Expressions.canFail(condition);
        (filters ? own : joining).add(condition);
      }
      return new Operand(Node.filter(node, own), kind, joining, mark);
    }

    boolean isAttached() {
      return kind != JoinKind.INNER;
    }

    Operand filtered(List<Expr> conditions) {
      return new Operand(Node.filter(node, conditions), kind, on, mark);
    }

    /// The columns that joining it reads.
    ImmutableBitSet reads() {
      Expr test = mark == null ? null : mark.test();
      ImmutableBitSet reads = Expressions.columns(on);
      return test == null ? reads : reads.union(Expressions.columns(test));
    }
  }

  public static JoinGraph of(Node node) {
    return new JoinGraph(List.of(Operand.inner(node)), List.of());
  }

  public JoinGraph join(JoinGraph other) {
    return new JoinGraph(both(operands, other.operands), both(conditions, other.conditions));
  }

  /// A FULL join commutes with nothing, so it must be alone in its graph.
  public JoinGraph attach(Operand operand) {
    return new JoinGraph(both(operands, List.of(operand)), conditions);
  }

  public JoinGraph where(List<Expr> more) {
    return new JoinGraph(operands, both(conditions, more));
  }

  /// Lets a relation take over the one condition that is all that reads what its join adds.
  ///
  /// @param needed the columns that are read of the graph's result
  /// @param added the columns that a relation's join adds; null to leave it alone
  /// @param absorber the relation that does the work of both; null if there is none
  JoinGraph absorbConditions(
      ImmutableBitSet needed,
      Function<Operand, @Nullable ImmutableBitSet> added,
      BiFunction<Operand, Expr, @Nullable Operand> absorber) {
    var newOperands = new ArrayList<>(operands);
    var rest = new ArrayList<>(conditions);
    for (int index = 0; index < operands.size(); index++) {
      ImmutableBitSet columns = added.apply(operands.get(index));
      if (columns == null
          || needed.intersects(columns)
          || operands.stream()
              .skip(index + 1L)
              .anyMatch(later -> later.reads().intersects(columns))) {
        continue;
      }
      List<Expr> uses =
          rest.stream().filter(each -> Expressions.columns(each).intersects(columns)).toList();
      Operand absorbing =
          uses.size() == 1 ? absorber.apply(operands.get(index), uses.getFirst()) : null;
      if (absorbing != null) {
        newOperands.set(index, absorbing);
        rest.remove(uses.getFirst());
      }
    }
    return new JoinGraph(newOperands, rest);
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    var all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
