package skein.engine.function;

import static skein.core.type.TypeKind.BIGINT;
import static skein.core.type.TypeKind.BOOLEAN;
import static skein.core.type.TypeKind.DOUBLE;
import static skein.core.type.TypeKind.INTEGER;
import static skein.core.type.TypeKind.NUMERIC;
import static skein.core.type.TypeKind.REAL;
import static skein.core.type.TypeKind.SMALLINT;
import static skein.engine.function.CastContext.ASSIGNMENT;
import static skein.engine.function.CastContext.EXPLICIT;
import static skein.engine.function.CastContext.IMPLICIT;
import static skein.engine.function.Failure.NEVER;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import skein.core.error.SqlError;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;

/// Casts among numbers, and between integers and booleans.
public final class NumberCasts {
  /// A float becomes a numeric with as many digits as every float of its type has right.
  private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private NumberCasts() {}

  @SqlCast(
      from = SMALLINT,
      to = {SMALLINT, INTEGER, BIGINT},
      context = IMPLICIT,
      fails = NEVER)
  @SqlCast(
      from = INTEGER,
      to = {INTEGER, BIGINT},
      context = IMPLICIT,
      fails = NEVER)
  @SqlCast(from = BIGINT, to = BIGINT, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = BOOLEAN, to = BOOLEAN, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = BOOLEAN, to = INTEGER, context = EXPLICIT, fails = NEVER)
  public static long widen(long value) {
    return value;
  }

  @SqlCast(
      from = {INTEGER, BIGINT},
      to = SMALLINT,
      context = ASSIGNMENT)
  public static long toSmallint(long value) {
    return IntegerFunctions.checkSmallint(value);
  }

  @SqlCast(from = BIGINT, to = INTEGER, context = ASSIGNMENT)
  public static long toInteger(long value) {
    return IntegerFunctions.checkInteger(value);
  }

  @SqlCast(from = INTEGER, to = BOOLEAN, context = EXPLICIT, fails = NEVER)
  public static boolean toBoolean(long value) {
    return value != 0;
  }

  @SqlCast(
      from = {SMALLINT, INTEGER, BIGINT, NUMERIC},
      to = NUMERIC,
      context = IMPLICIT)
  public static Int128 rescale(Rescaling rescaling, Int128 value) {
    return rescaling.apply(value);
  }

  @Narrow("rescale")
  public static long rescaleNarrow(Rescaling rescaling, long value) {
    return rescaling.apply(value);
  }

  @SqlCast(
      from = NUMERIC,
      to = {SMALLINT, INTEGER, BIGINT},
      context = ASSIGNMENT)
  public static long numericToInteger(Rescaling rescaling, Int128 value) {
    Int128 whole = rescaling.apply(value);
    if (!whole.fitsLong()) {
      throw Errors.outOfRange(rescaling.target().kind());
    }
    return checked(rescaling.target().kind(), whole.low());
  }

  @Narrow("numericToInteger")
  public static long numericToIntegerNarrow(Rescaling rescaling, long value) {
    return checked(rescaling.target().kind(), rescaling.apply(value));
  }

  @SqlCast(
      from = {REAL, DOUBLE},
      to = {SMALLINT, INTEGER, BIGINT},
      context = ASSIGNMENT)
  public static long floatToInteger(CallSite site, double value) {
    double whole = Math.rint(value);
    if (!(whole >= -0x1p63 && whole < 0x1p63)) {
      throw Errors.outOfRange(site.resultType().kind());
    }
    return checked(site.resultType().kind(), (long) whole);
  }

  private static long checked(TypeKind kind, long value) {
    return kind == BIGINT ? value : kind == INTEGER ? toInteger(value) : toSmallint(value);
  }

  @SqlCast(
      from = {SMALLINT, INTEGER, BIGINT},
      to = DOUBLE,
      context = IMPLICIT,
      fails = NEVER)
  public static double integerToDouble(long value) {
    return (double) value;
  }

  @SqlCast(
      from = {SMALLINT, INTEGER, BIGINT},
      to = REAL,
      context = IMPLICIT,
      fails = NEVER)
  public static double integerToReal(long value) {
    return (float) value;
  }

  @SqlCast(from = NUMERIC, to = DOUBLE, context = IMPLICIT, fails = NEVER)
  public static double numericToDouble(CallSite site, Int128 value) {
    return Decimals.toDouble(value, site.argumentTypes().getFirst().scale());
  }

  @Narrow("numericToDouble")
  public static double numericToDoubleNarrow(CallSite site, long value) {
    return Decimals.toDouble(value, site.argumentTypes().getFirst().scale());
  }

  @SqlCast(from = NUMERIC, to = REAL, context = IMPLICIT, fails = NEVER)
  public static double numericToReal(BigDecimal value) {
    return value.floatValue();
  }

  @SqlCast(
      from = REAL,
      to = {REAL, DOUBLE},
      context = IMPLICIT,
      fails = NEVER)
  @SqlCast(from = DOUBLE, to = DOUBLE, context = IMPLICIT, fails = NEVER)
  public static double widenFloat(double value) {
    return value;
  }

  @SqlCast(from = DOUBLE, to = REAL, context = ASSIGNMENT)
  public static double doubleToReal(double value) {
    return FloatFunctions.toReal(value);
  }

  @SqlCast(
      from = {REAL, DOUBLE},
      to = NUMERIC,
      context = ASSIGNMENT)
  public static BigDecimal floatToNumeric(CallSite site, double value) {
    if (!Double.isFinite(value)) {
      throw SqlError.unsupported("a numeric that is NaN or infinite");
    }
    return new BigDecimal(
        value, site.argumentTypes().getFirst().kind() == REAL ? REAL_DIGITS : DOUBLE_DIGITS);
  }
}
