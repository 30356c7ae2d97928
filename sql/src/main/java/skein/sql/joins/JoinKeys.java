package skein.sql.joins;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.JoinKey;
import skein.sql.expression.Expressions;
import skein.sql.logical.Columns;
import skein.sql.logical.Computations;
import skein.sql.logical.Node;

/// Takes the keys of a join out of its conditions. A key that is an expression is computed as a
/// column of its side.
final class JoinKeys {
  private final Node probe;
  private final Node build;
  private final ImmutableBitSet probeColumns;
  private final ImmutableBitSet buildColumns;
  private final Computations onProbe;
  private final Computations onBuild;
  private final List<JoinKey> keys = new ArrayList<>();
  private final List<Expr> remaining = new ArrayList<>();

  JoinKeys(Node probe, Node build, Columns columns) {
    this.probe = probe;
    this.build = build;
    this.probeColumns = probe.columns();
    this.buildColumns = build.columns();
    this.onProbe = new Computations(columns);
    this.onBuild = new Computations(columns);
  }

  static boolean isEquality(Expr condition) {
    return condition instanceof Expr.Compare(var comparison, _, _)
        && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT);
  }

  static Expr equality(int left, int right, Columns columns) {
    return new Expr.Compare(Comparison.EQUAL, columns.reference(left), columns.reference(right));
  }

  boolean isKey(Expr condition) {
    return isEquality(condition)
        && !Expressions.isVolatile(condition)
        && (isProbeOperand(condition, 0) || isProbeOperand(condition, 1));
  }

  void add(Expr condition) {
    if (!isKey(condition)) {
      remaining.add(condition);
      return;
    }
    int probeSide = isProbeOperand(condition, 0) ? 0 : 1;
    var key =
        new JoinKey(
            onProbe.column(condition.operands().get(probeSide)),
            onBuild.column(condition.operands().get(1 - probeSide)),
            ((Expr.Compare) condition).comparison() == Comparison.NOT_DISTINCT);
    if (!keys.contains(key)) {
      keys.add(key);
    }
  }

  /// @param key a condition that [#isKey]
  Expr buildOperand(Expr key) {
    return key.operands().get(isProbeOperand(key, 0) ? 1 : 0);
  }

  PlanNode.Merge merge(@Nullable Band band) {
    return new PlanNode.Merge(
        band == null
            ? null
            : new PlanNode.Band(
                onBuild.column(band.value()),
                band.low() == null ? null : onProbe.column(band.low()),
                band.high() == null ? null : onProbe.column(band.high())));
  }

  Node join(JoinKind kind, Node.@Nullable Mark mark, double rows, PlanNode.@Nullable Merge merge) {
    return new Node.Join(
        kind, onProbe.over(probe), onBuild.over(build), keys, remaining, mark, rows, merge);
  }

  private boolean isProbeOperand(Expr equality, int side) {
    return readsOnly(equality.operands().get(side), probeColumns)
        && readsOnly(equality.operands().get(1 - side), buildColumns);
  }

  static boolean readsOnly(Expr expression, ImmutableBitSet columns) {
    ImmutableBitSet read = Expressions.columns(expression);
    return !read.isEmpty() && columns.contains(read);
  }
}
