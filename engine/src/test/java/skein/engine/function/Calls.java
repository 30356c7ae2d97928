package skein.engine.function;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.kernel.Projection;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Builds and runs calls as the binder and the operators do.
final class Calls {
  /// 2024-03-10 03:04:05.678 UTC.
  static final long NOW_MICROS = 1_710_039_845_678_000L;

  private Calls() {}

  static Expr.Call of(String id, Expr... operands) {
    List<Datum> constants =
        Stream.of(operands)
            .map(operand -> operand instanceof Expr.Constant constant ? constant.value() : null)
            .toList();
    return of(FunctionCatalog.overload(id), List.of(operands), constants);
  }

  static Expr.Call of(Overload overload, List<Expr> operands, List<@Nullable Datum> constants) {
    Overload.Binding binding = overload.bind(operands.stream().map(Expr::type).toList(), constants);
    List<Expr> converted =
        IntStream.range(0, operands.size())
            .mapToObj(index -> cast(operands.get(index), binding.argumentTypes().get(index)))
            .toList();
    return new Expr.Call(overload.id(), converted, binding.resultType());
  }

  private static Expr cast(Expr operand, SqlType type) {
    if (operand.type().equals(type)) {
      return operand;
    }
    return new Expr.Call(
        FunctionCatalog.cast(operand.type(), type, CastContext.IMPLICIT).id(),
        List.of(operand),
        type);
  }

  static Projection.Projector open(Expr expression, String zone) {
    var settings = new Settings(zone, List.of(), 0, Settings.MAX_BATCH_ROWS);
    var context =
        new QueryContext(
            settings, NOW_MICROS, 1, new MemoryBudget(1 << 20).openAccount(), new Cancellation());
    return new Projection(List.of(expression), context).open();
  }

  static Vector evaluate(Expr expression, Batch batch, String zone) {
    return open(expression, zone).project(batch).column(0);
  }
}
