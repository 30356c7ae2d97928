package skein.engine.summary;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// The count, the sum and the sum of squares of unscaled numerics. The sums have so many words,
/// least significant first, that they cannot overflow.
public final class ExactMoments extends WordSummaries {
  private static final int SUM = 1;
  private static final int SQUARES = 4;
  private static final int WIDTH = 9;

  ExactMoments() {
    super(WIDTH);
  }

  /// The variance of values with the given scale, cut off after `decimals`. Null for a sample of
  /// one row.
  public static @Nullable BigDecimal variance(
      Bytes state, int scale, boolean isSample, int decimals) {
    long[] moments = decode(state);
    if (isSample && moments[0] == 1) {
      return null;
    }
    var count = BigInteger.valueOf(moments[0]);
    BigInteger spread =
        count
            .multiply(integer(moments, SQUARES, WIDTH))
            .subtract(integer(moments, SUM, SQUARES).pow(2));
    BigInteger divisor = count.multiply(isSample ? count.subtract(BigInteger.ONE) : count);
    return new BigDecimal(spread, 2 * scale)
        .divide(new BigDecimal(divisor), decimals, RoundingMode.DOWN);
  }

  private static BigInteger integer(long[] words, int from, int to) {
    var bytes = ByteBuffer.allocate((to - from) * Long.BYTES);
    for (int word = to - 1; word >= from; word--) {
      bytes.putLong(words[word]);
    }
    return new BigInteger(bytes.array());
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    var column = (FixedVector) arguments.column(0);
    long[] values = column.values();
    for (int row = 0; row < arguments.rowCount(); row++) {
      if (!column.isNull(row)) {
        int at = groups[row] * WIDTH;
        long low = values[row];
        long high = column.high(row);
        words[at]++;
        addToSum(at + SUM, low, high, high >> 63);
        if (high == low >> 63) {
          addProduct(at + SQUARES, Math.abs(low), Math.abs(low));
        } else {
          addWideSquare(at + SQUARES, Decimals.abs(new Int128(high, low)));
        }
      }
    }
  }

  @Override
  void combine(long[] source, int from, int to) {
    words[to] += source[from];
    addToSum(to + SUM, source[from + SUM], source[from + SUM + 1], source[from + SUM + 2]);
    for (int word = SQUARES; word < WIDTH; word++) {
      addUnsigned(to + word, source[from + word]);
    }
  }

  private void addToSum(int at, long low, long middle, long high) {
    long newLow = words[at] + low;
    long newMiddle = words[at + 1] + middle + carry(words[at], low, newLow);
    words[at + 2] += high + carry(words[at + 1], middle, newMiddle);
    words[at + 1] = newMiddle;
    words[at] = newLow;
  }

  private static long carry(long left, long right, long sum) {
    return ((left & right) | ((left | right) & ~sum)) >>> 63;
  }

  private void addWideSquare(int at, Int128 magnitude) {
    addProduct(at, magnitude.low(), magnitude.low());
    addProduct(at + 1, magnitude.low(), 2 * magnitude.high());
    addProduct(at + 2, magnitude.high(), magnitude.high());
  }

  private void addProduct(int at, long left, long right) {
    addUnsigned(at, left * right);
    addUnsigned(at + 1, Math.unsignedMultiplyHigh(left, right));
  }

  private void addUnsigned(int at, long value) {
    for (int word = at; value != 0; word++) {
      long sum = words[word] + value;
      value = carry(words[word], value, sum);
      words[word] = sum;
    }
  }
}
