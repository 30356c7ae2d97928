package skein.engine.decimal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.type.SqlType;
import skein.core.value.Int128;
import skein.engine.text.RandomValues;

class DecimalsTest {
  private static final SqlType WIDEST = SqlType.numeric(38, 0);
  private static final int TRIALS = 30_000;

  private final Random random = new Random(4);

  @Test
  void sumsAndProductsAreExactOrRefused() {
    for (int trial = 0; trial < TRIALS; trial++) {
      Int128 left = next();
      Int128 right = next();

      check(() -> Decimals.add(left, right), exact(left).add(exact(right)));
      check(() -> Decimals.subtract(left, right), exact(left).subtract(exact(right)));
      check(() -> Decimals.multiply(left, right), exact(left).multiply(exact(right)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HALF_UP", "DOWN", "FLOOR", "CEILING"})
  void quotientsAreRounded(RoundingMode rounding) {
    for (int trial = 0; trial < TRIALS; trial++) {
      Int128 dividend = next();
      Int128 divisor = next();
      if (Decimals.signum(divisor) != 0) {
        BigDecimal expected = exact(dividend).divide(exact(divisor), rounding);
        check(() -> Decimals.divide(dividend, divisor, rounding), expected);
        if (dividend.fitsLong() && divisor.fitsLong() && divisor.low() > 0) {
          check(
              () -> Int128.of(Decimals.divide(dividend.low(), divisor.low(), rounding)), expected);
        }
      }
    }
  }

  @Test
  void theNearestDoubleIsFound() {
    for (int trial = 0; trial < TRIALS; trial++) {
      Int128 value = next();
      int scale = random.nextInt(39);

      assertThat(Decimals.toDouble(value, scale))
          .isEqualTo(Double.parseDouble(value + "e-" + scale));
    }
  }

  /// Half are next to a power of two, where carries and digit guesses go wrong.
  private Int128 next() {
    if (random.nextBoolean()) {
      return (Int128) RandomValues.next(WIDEST, random);
    }
    BigInteger near =
        BigInteger.ONE
            .shiftLeft(random.nextInt(127))
            .add(BigInteger.valueOf(random.nextInt(-2, 3)));
    return Int128.of(random.nextBoolean() ? near : near.negate());
  }

  private static BigDecimal exact(Int128 value) {
    return value.toBigDecimal(0);
  }

  private static void check(Supplier<Int128> operation, BigDecimal expected) {
    if (expected.precision() > SqlType.MAX_NUMERIC_DIGITS) {
      assertThatThrownBy(operation::get).hasMessageStartingWith("[22003]");
    } else {
      assertThat(exact(operation.get())).isEqualTo(expected);
    }
  }
}
