package skein.sql.expression;

import static skein.sql.expression.Expressions.FALSE;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.engine.function.Overload;
import skein.engine.function.Volatility;
import skein.engine.kernel.ConstantEvaluator;
import skein.sql.varying.Execution;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// Builds expressions from operands that are already simple. Only the engine computes constants. An
/// expression that fails stays as it is, to fail for the rows that reach it, if any do.
public final class Simplifier {
  private static final Expr UNKNOWN = new Expr.Constant(null, SqlType.BOOLEAN);

  /// What computing a constant gave.
  private record Outcome(@Nullable Datum value, boolean hasFailed) {}

  private final ZoneId zone;
  private final Varying<Long> now;
  private final Trace trace;

  public Simplifier(ZoneId zone, Varying<Long> now, Trace trace) {
    this.zone = zone;
    this.now = now;
    this.trace = trace;
  }

  /// The value of an expression that reads no column, or its error. It may be a stand-in.
  public @Nullable Datum evaluate(Expr expression) {
    return expression instanceof Expr.Constant constant
        ? constant.value()
        : result(trace.compute(values -> compute(expression, values)), expression.type()).value();
  }

  Expr.Constant constant(Varying<Datum> value, SqlType type) {
    return new Expr.Constant(trace.standIn(value, type), type);
  }

  Expr call(Overload function, List<Expr> arguments, SqlType type) {
    if (!function.implementation().acceptsNulls() && anyIsNull(arguments)) {
      return new Expr.Constant(null, type);
    }
    if (function.notation() == Notation.CAST) {
      Expr operand = arguments.getFirst();
      if (operand instanceof Expr.Input input && Expressions.isHeldAlike(input.type(), type)) {
        return new Expr.Input(input.index(), type);
      }
      if (operand instanceof Expr.Constant(var value, var from)
          && Expressions.isHeldAlike(from, type)) {
        return new Expr.Constant(value, type);
      }
    }
    var call = new Expr.Call(function.id(), arguments, type);
    return function.implementation().isVolatile() ? call : fold(call);
  }

  Expr compare(Comparison comparison, Expr left, Expr right) {
    if (left instanceof Expr.Constant && !(right instanceof Expr.Constant)) {
      return compare(Expressions.mirror(comparison), right, left);
    }
    if (comparison != Comparison.NOT_DISTINCT && anyIsNull(List.of(left, right))) {
      return UNKNOWN;
    }
    return fold(UnwrapCasts.from(new Expr.Compare(comparison, left, right), trace));
  }

  Expr inList(Expr value, List<Expr> candidates) {
    var constants = new LinkedHashSet<Datum>();
    var tests = new ArrayList<Expr>();
    for (Expr candidate : candidates) {
      if (candidate instanceof Expr.Constant(Datum datum, _) && datum != null) {
        constants.add(datum);
      } else {
        tests.add(compare(Comparison.EQUAL, value, candidate));
      }
    }
    if (constants.size() == 1) {
      var only = new Expr.Constant(constants.getFirst(), candidates.getFirst().type());
      tests.addFirst(compare(Comparison.EQUAL, value, only));
    } else if (!constants.isEmpty()) {
      tests.addFirst(fold(UnwrapCasts.from(new Expr.In(value, List.copyOf(constants)), trace)));
    }
    return Conditions.or(tests);
  }

  static Expr isNull(Expr value, ImmutableBitSet notNull) {
    if (value instanceof Expr.Constant constant) {
      return Conditions.truth(constant.value() == null);
    }
    return Expressions.isNeverNull(value, notNull) && !Expressions.canFail(value)
        ? FALSE
        : new Expr.IsNull(value);
  }

  /// @param operands end with the ELSE, or with the only constant condition, which is true, and its
  ///   result
  static Expr caseWhen(List<Expr> operands, SqlType type) {
    var kept = new ArrayList<>(operands);
    if (kept.size() % 2 == 0) {
      kept.remove(kept.size() - 2);
    }
    return kept.size() == 1 ? kept.getFirst() : new Expr.Case(kept, type);
  }

  static Expr coalesce(List<Expr> values, SqlType type, ImmutableBitSet notNull) {
    var kept = new ArrayList<Expr>();
    for (Expr value : values) {
      if (!isNullConstant(value)) {
        kept.add(value);
      }
      if (Expressions.isNeverNull(value, notNull)) {
        break;
      }
    }
    return switch (kept.size()) {
      case 0 -> new Expr.Constant(null, type);
      case 1 -> kept.getFirst();
      default -> new Expr.Coalesce(kept, type);
    };
  }

  private Expr fold(Expr expression) {
    for (Expr operand : expression.operands()) {
      if (!(operand instanceof Expr.Constant)) {
        return expression;
      }
    }
    Varying<Outcome> outcome =
        trace.compute(
            values -> {
              try {
                return compute(expression, values);
              } catch (SqlError _) {
                return new Outcome(null, true);
              }
            });
    return outcome.test(Outcome::hasFailed) ? expression : result(outcome, expression.type());
  }

  private Outcome compute(Expr expression, Execution values) {
    boolean mayReadClock =
        Expressions.hasCall(
            expression,
            call -> FunctionCatalog.overload(call.function()).volatility() != Volatility.IMMUTABLE);
    long nowMicros = mayReadClock ? values.get(now) : 0;
    return new Outcome(ConstantEvaluator.evaluate(values.bind(expression), zone, nowMicros), false);
  }

  private Expr.Constant result(Varying<Outcome> outcome, SqlType type) {
    Varying<Datum> value = outcome.mapOrNull(Outcome::value);
    return value == null
        ? new Expr.Constant(null, type)
        : constant(trace.representative(value, type), type);
  }

  private static boolean anyIsNull(List<Expr> expressions) {
    for (Expr expression : expressions) {
      if (isNullConstant(expression)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isNullConstant(Expr expression) {
    return expression instanceof Expr.Constant constant && constant.value() == null;
  }
}
