package skein.engine.kernel;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.value.Datum;
import skein.engine.function.SequenceAccess;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;

/// Computes an expression that reads no column, with the kernels that queries use.
public final class ConstantEvaluator {
  private static final Batch ONE_ROW = new Batch(1, List.of());

  private ConstantEvaluator() {}

  public static @Nullable Datum evaluate(Expr expr, ZoneId zone, long nowMicros) {
    if (expr instanceof Expr.Constant constant) {
      return constant.value();
    }
    return new Projection(
            List.of(expr),
            new Surroundings(zone, nowMicros, SequenceAccess.NONE, new Cancellation()))
        .open()
        .project(ONE_ROW)
        .column(0)
        .get(0);
  }
}
