package skein.engine.summary;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// The count, the sum and the sum of squared deviations of doubles, by the method of Youngs and
/// Cramer. Unlike a sum of squares, it keeps its digits when the mean is far from zero.
public final class Moments extends WordSummaries {
  private static final int WIDTH = 3;

  Moments() {
    super(WIDTH);
  }

  /// Null for a sample of one row.
  public static @Nullable Double variance(Bytes state, boolean isSample) {
    long[] moments = decode(state);
    long divisor = moments[0] - (isSample ? 1 : 0);
    return divisor == 0 ? null : longBitsToDouble(moments[2]) / divisor;
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    var column = (FixedVector) arguments.column(0);
    long[] values = column.values();
    for (int row = 0; row < arguments.rowCount(); row++) {
      if (!column.isNull(row)) {
        int at = groups[row] * WIDTH;
        double count = (double) ++words[at];
        addValue(words, at + 1, count, weight(count), longBitsToDouble(values[row]));
      }
    }
  }

  /// What a product of the deviations of the row with the number `count` is multiplied by.
  static double weight(double count) {
    return count == 1 ? 0 : 1 / (count * (count - 1));
  }

  /// Adds to the sum at `at` and to the squares after it. An infinite value makes those NaN.
  ///
  /// @return `count` times the value's distance from the new mean
  @CanIgnoreReturnValue
  static double addValue(long[] words, int at, double count, double weight, double value) {
    double before = longBitsToDouble(words[at]);
    double deviation = value * count - (before + value);
    double squares = longBitsToDouble(words[at + 1]) + deviation * deviation * weight;
    store(words, at, before, value, squares);
    return deviation;
  }

  @Override
  void combine(long[] source, int from, int to) {
    combineSums(source, from + 1, source[from], words, to + 1, words[to]);
    words[to] += source[from];
  }

  /// What a product of the distances between the means of two states is multiplied by.
  static double weight(long count, long otherCount) {
    return (double) count * (double) otherCount / (double) (count + otherCount);
  }

  /// Adds the sum and the squares at `source[from]` to those at `words[to]`.
  ///
  /// @return the distance between the two means
  @CanIgnoreReturnValue
  static double combineSums(
      long[] source, int from, long sourceCount, long[] words, int to, long count) {
    double sum = longBitsToDouble(words[to]);
    double sourceSum = longBitsToDouble(source[from]);
    double distance = sum / count - sourceSum / sourceCount;
    double squares =
        longBitsToDouble(words[to + 1])
            + longBitsToDouble(source[from + 1])
            + distance * distance * weight(count, sourceCount);
    store(words, to, sum, sourceSum, squares);
    return distance;
  }

  private static void store(long[] words, int at, double sum, double term, double squares) {
    if (!Double.isFinite(squares + (sum + term)) && Double.isFinite(sum) && Double.isFinite(term)) {
      throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
    }
    words[at] = doubleToRawLongBits(sum + term);
    words[at + 1] = doubleToRawLongBits(Double.isInfinite(squares) ? Double.NaN : squares);
  }
}
