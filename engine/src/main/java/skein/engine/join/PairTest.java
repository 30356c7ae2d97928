package skein.engine.join;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.engine.kernel.Selection;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// One worker's test of a join's condition on pairs whose keys are equal.
record PairTest(PairColumns columns, Selection.Selector selector, int[] chosen) {
  /// Supplies null if there is no condition.
  static Supplier<@Nullable PairTest> prepare(
      @Nullable Expr condition, HashJoin join, QueryContext context) {
    if (condition == null) {
      return () -> null;
    }
    var expression = PairExpression.of(condition);
    var selection = new Selection(expression.expr(), context);
    return () ->
        new PairTest(
            join.columns(expression.columns()),
            selection.open(),
            new int[context.settings().batchRows()]);
  }

  void filter(Pairs pairs, Batch probe, BuildSide build) {
    pairs.keep(chosen, selector.select(pairs.read(columns, probe, build), chosen));
  }
}
