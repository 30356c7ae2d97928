package skein.sql.optimizer;

import skein.core.plan.AggregateCall;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.Expr;
import skein.sql.algebra.Types;
import skein.sql.expression.Expressions;

/// Turns Calcite's aggregate calls, which by now have no DISTINCT, into the engine's.
final class AggregateCalls {
  private AggregateCalls() {}

  static AggregateCall lower(org.apache.calcite.rel.core.AggregateCall call, OpenJoin input) {
    Kind kind =
        switch (call.getAggregation().getKind()) {
          case COUNT -> Kind.COUNT;
          case SUM -> Kind.SUM;
          case SUM0 -> Kind.SUM_OF_COUNTS;
          case MIN -> Kind.MIN;
          case MAX -> Kind.MAX;
          case BIT_AND -> Kind.BIT_AND;
          case BIT_OR -> Kind.BIT_OR;
          case ANY_VALUE -> Kind.ANY_VALUE;
          default -> throw new IllegalArgumentException("Calcite made a call of " + call);
        };
    Expr argument =
        call.getArgList().isEmpty() ? null : input.outputs().get(call.getArgList().getFirst());
    boolean countsEveryRow =
        kind == Kind.COUNT
            && argument != null
            && Expressions.isNeverNull(argument, input.notNull())
            && !Expressions.canFail(argument);
    return new AggregateCall(kind, countsEveryRow ? null : argument, Types.sqlType(call.type));
  }
}
