package skein.engine.kernel;

import java.math.BigDecimal;
import skein.core.type.SqlType;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;

/// Between the forms in which kernels hold values and the types that functions declare.
final class Conversions {
  private Conversions() {}

  static Int128 unscaled(BigDecimal value, int precision, int scale) {
    return Decimals.of(value, SqlType.numeric(precision, scale));
  }
}
