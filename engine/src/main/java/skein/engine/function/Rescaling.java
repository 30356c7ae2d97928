package skein.engine.function;

import java.math.RoundingMode;
import skein.core.type.SqlType;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;

/// Moves a numeric's point by a fixed number of digits, and checks it against the result type.
public class Rescaling implements CallState {
  private final SqlType target;
  private final int addedDigits;

  /// Ten to the magnitude of `addedDigits`, or 0 if that does not fit a long.
  private final long factor;

  private final long limit;

  /// From the scale of the call's first argument.
  public Rescaling(CallSite site) {
    this(site.argumentTypes().getFirst().scale(), site.resultType());
  }

  Rescaling(int sourceScale, SqlType target) {
    this.target = target;
    addedDigits = target.scale() - sourceScale;
    factor =
        Math.abs(addedDigits) > Decimals.LONG_DIGITS
            ? 0
            : Decimals.longPowerOfTen(Math.abs(addedDigits));
    limit =
        Decimals.digits(target) > Decimals.LONG_DIGITS
            ? Long.MAX_VALUE
            : Decimals.longPowerOfTen(Decimals.digits(target)) - 1;
  }

  SqlType target() {
    return target;
  }

  int addedDigits() {
    return addedDigits;
  }

  Int128 apply(Int128 value) {
    return Decimals.checkPrecision(Decimals.rescale(value, addedDigits), target);
  }

  /// @throws ArithmeticException if the general form must compute or refuse the value
  long apply(long value) {
    long result =
        addedDigits >= 0
            ? Math.multiplyExact(value, factor)
            : Decimals.divide(value, factor, RoundingMode.HALF_UP);
    if (factor == 0 || result > limit || result < -limit) {
      throw new ArithmeticException();
    }
    return result;
  }
}
