package skein.sql.optimizer;

import java.util.List;
import skein.core.plan.AggregateCall;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.sql.algebra.EngineAggregate;
import skein.sql.algebra.Types;
import skein.sql.expression.Expressions;

/// Turns Calcite's aggregate calls, which by now have no DISTINCT, into the engine's.
final class AggregateCalls {
  private AggregateCalls() {}

  static AggregateCall lower(org.apache.calcite.rel.core.AggregateCall call, OpenJoin input) {
    List<Expr> arguments = call.getArgList().stream().map(input.outputs()::get).toList();
    SqlType type = Types.sqlType(call.type);
    if (call.getAggregation() instanceof EngineAggregate own) {
      return new AggregateCall(own.aggregate(), arguments, own.order(), false, type);
    }
    Kind kind =
        switch (call.getAggregation().getKind()) {
          case COUNT -> Kind.COUNT;
          case SUM -> Kind.SUM;
          case SUM0 -> Kind.SUM_OF_COUNTS;
          case MIN -> Kind.MIN;
          case MAX -> Kind.MAX;
          default -> throw new IllegalArgumentException("Calcite made a call of " + call);
        };
    // A count's further arguments have only served to tell rows apart.
    Expr argument = arguments.isEmpty() ? null : arguments.getFirst();
    boolean countsEveryRow =
        kind == Kind.COUNT
            && argument != null
            && Expressions.isNeverNull(argument, input.notNull())
            && !Expressions.canFail(argument);
    return new AggregateCall(kind, countsEveryRow ? null : argument, type);
  }
}
