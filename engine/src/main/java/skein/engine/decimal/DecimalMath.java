package skein.engine.decimal;

import java.math.BigDecimal;
import java.math.MathContext;

/// Logarithms and exponentials, precise enough to be rounded to any numeric.
public final class DecimalMath {
  public static final MathContext PRECISION = new MathContext(50);

  /// The exponential of anything further from zero overflows, or rounds to zero, in every numeric.
  private static final BigDecimal MAX_EXPONENT = BigDecimal.valueOf(128);

  private static final int HALVINGS = 14;
  private static final int SERIES_TERMS = 16;

  private DecimalMath() {}

  public static BigDecimal exp(BigDecimal exponent) {
    // e^x = (e^(x / 2^k))^(2^k), and Taylor's series converges quickly for the small exponent.
    BigDecimal small =
        exponent
            .min(MAX_EXPONENT)
            .max(MAX_EXPONENT.negate())
            .divide(BigDecimal.valueOf(1 << HALVINGS), PRECISION);
    BigDecimal sum = BigDecimal.ONE;
    for (int term = SERIES_TERMS; term > 0; term--) {
      sum = sum.multiply(small).divide(BigDecimal.valueOf(term), PRECISION).add(BigDecimal.ONE);
    }
    return sum.pow(1 << HALVINGS, PRECISION);
  }

  /// @param value above zero
  public static BigDecimal ln(BigDecimal value) {
    // One step of Halley's method triples the correct digits of the guess.
    var guess = BigDecimal.valueOf(Math.log(value.doubleValue()));
    BigDecimal power = exp(guess);
    return guess.add(
        value.subtract(power).multiply(BigDecimal.TWO).divide(value.add(power), PRECISION));
  }
}
