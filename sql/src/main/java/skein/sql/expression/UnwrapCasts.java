package skein.sql.expression;

import java.math.BigInteger;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// Moves a widening cast off a column and onto the constant that it is compared with, because scans
/// skip blocks and partitions only by a column's own values.
///
/// ```
/// day::timestamp < '2026-05-09 12:00'   =>   day <= '2026-05-09'
/// quantity::numeric(11,1) = 2.5         =>   quantity <> quantity
/// ```
final class UnwrapCasts {
  /// A cast that multiplies a column's values, as they are held, by `factor`.
  private record Widening(Expr.Input column, BigInteger factor) {
    /// The greatest value of the column that is not above `wide`; null if there is none to name.
    @Nullable Narrowed narrow(Datum wide) {
      BigInteger value = ((Int128) wide).toBigInteger();
      BigInteger remainder = value.mod(factor);
      Int128 floor = Int128.of(value.subtract(remainder).divide(factor));
      boolean isInfinite =
          column.type().kind() == TypeKind.DATE
              && (wide.asLong() == Long.MAX_VALUE || wide.asLong() == Long.MIN_VALUE);
      return floor.fitsLong() && !isInfinite ? new Narrowed(floor, remainder.signum() == 0) : null;
    }

    Datum floor(Varying<Narrowed> narrowed, Trace trace) {
      return trace.standIn(
          trace.representative(narrowed.map(Narrowed::floor), column.type()), column.type());
    }
  }

  private record Narrowed(Datum floor, boolean isExact) {}

  private UnwrapCasts() {}

  static Expr from(Expr.Compare compare, Trace trace) {
    Widening widening = widening(compare.left());
    if (widening == null
        || !(compare.right() instanceof Expr.Constant(Datum wide, _))
        || wide == null) {
      return compare;
    }
    Varying<Narrowed> narrowed = trace.meaning(wide).mapOrNull(widening::narrow);
    if (narrowed == null) {
      return compare;
    }
    Expr.Input column = widening.column();
    var floor = new Expr.Constant(widening.floor(narrowed, trace), column.type());
    if (narrowed.test(Narrowed::isExact)) {
      return new Expr.Compare(compare.comparison(), column, floor);
    }
    // Comparing the column with itself gives a fixed answer that is still NULL for NULL.
    return switch (compare.comparison()) {
      case LESS, LESS_OR_EQUAL -> new Expr.Compare(Comparison.LESS_OR_EQUAL, column, floor);
      case GREATER, GREATER_OR_EQUAL -> new Expr.Compare(Comparison.GREATER, column, floor);
      case EQUAL -> new Expr.Compare(Comparison.NOT_EQUAL, column, column);
      case NOT_EQUAL -> new Expr.Compare(Comparison.EQUAL, column, column);
      case NOT_DISTINCT -> Expressions.FALSE;
    };
  }

  static Expr from(Expr.In in, Trace trace) {
    Widening widening = widening(in.operand());
    if (widening == null) {
      return in;
    }
    var values = new ArrayList<Datum>();
    for (Datum wide : in.values()) {
      Varying<Narrowed> narrowed = trace.meaning(wide).mapOrNull(widening::narrow);
      if (narrowed == null) {
        return in;
      } else if (narrowed.test(Narrowed::isExact)) {
        values.add(widening.floor(narrowed, trace));
      }
    }
    return values.isEmpty() ? in : new Expr.In(widening.column(), values);
  }

  private static @Nullable Widening widening(Expr expression) {
    if (!(Expressions.castOperand(expression) instanceof Expr.Input column)) {
      return null;
    }
    SqlType from = column.type();
    SqlType to = expression.type();
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      return new Widening(column, BigInteger.valueOf(Interval.MICROS_PER_DAY));
    }
    boolean addsZeros =
        Expressions.sameValues(expression).equals(column)
            && to.kind() == TypeKind.NUMERIC
            && (Decimals.digits(to) == SqlType.MAX_NUMERIC_DIGITS
                || !Expressions.canFail(expression));
    return addsZeros ? new Widening(column, BigInteger.TEN.pow(to.scale() - from.scale())) : null;
  }
}
