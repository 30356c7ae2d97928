package skein.engine.join;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;

/// For each row of a probe batch, whether it has a match: true, false or, in a mark join, NULL.
final class Marks {
  record Condition(PairColumns columns, Projection.Projector projector) {}

  private final @Nullable Condition condition;
  private final long[] matched;
  private final boolean[] unknown;
  private boolean anyUnknown;

  Marks(@Nullable Condition condition, int batchRows) {
    this.condition = condition;
    this.matched = new long[batchRows];
    this.unknown = new boolean[batchRows];
  }

  static Supplier<Marks> prepare(
      @Nullable Expr markCondition, HashJoin join, QueryContext context) {
    int batchRows = context.settings().batchRows();
    if (markCondition == null) {
      return () -> new Marks(null, batchRows);
    }
    var expression = PairExpression.of(markCondition);
    var projection = new Projection(List.of(expression.expr()), context);
    return () ->
        new Marks(new Condition(join.columns(expression.columns()), projection.open()), batchRows);
  }

  void clear(int rowCount) {
    Arrays.fill(matched, 0, rowCount, 0);
    Arrays.fill(unknown, 0, rowCount, false);
    anyUnknown = false;
  }

  boolean isMatched(int row) {
    return matched[row] != 0;
  }

  void markFound(int[] keys, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      matched[row] = keys[row] < 0 ? 0 : 1;
    }
  }

  /// Makes the mark NULL, unless it is or becomes true.
  void markUnknown(int row) {
    unknown[row] = true;
    anyUnknown = true;
  }

  void mark(Pairs pairs, Batch probe, BuildSide build) {
    if (condition == null) {
      for (int pair = 0; pair < pairs.count(); pair++) {
        matched[pairs.probeRow(pair)] = 1;
      }
      return;
    }
    var truth =
        (FixedVector)
            condition.projector().project(pairs.read(condition.columns(), probe, build)).column(0);
    for (int pair = 0; pair < pairs.count(); pair++) {
      if (truth.isNull(pair)) {
        markUnknown(pairs.probeRow(pair));
      } else {
        matched[pairs.probeRow(pair)] |= truth.values()[pair];
      }
    }
  }

  /// The rows whose mark is, or is not, true; `rows` is their storage.
  Rows select(boolean wanted, int rowCount, int[] rows) {
    int flip = wanted ? 0 : 1;
    int count = 0;
    for (int row = 0; row < rowCount; row++) {
      rows[count] = row;
      count += (int) matched[row] ^ flip;
    }
    return count == rowCount ? Rows.range(0, count) : Rows.of(rows, count);
  }

  Vector toVector(int rowCount) {
    for (int row = 0; anyUnknown && row < rowCount; row++) {
      unknown[row] &= matched[row] == 0;
    }
    return new FixedVector(matched, null, anyUnknown ? unknown : null);
  }
}
