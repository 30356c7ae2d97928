package skein.engine.summary;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import skein.core.value.Bytes;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// The [Moments] of two doubles, y and x, and the sum of the products of their deviations.
public final class CoMoments extends WordSummaries {
  private static final int Y = 1;
  private static final int X = 3;
  private static final int PRODUCTS = 5;
  private static final int WIDTH = 6;

  /// One group's state. The last three are sums of products of deviations.
  public record Sums(long count, double y, double x, double yy, double xx, double xy) {}

  CoMoments() {
    super(WIDTH);
  }

  public static Sums read(Bytes state) {
    long[] sums = decode(state);
    return new Sums(
        sums[0],
        longBitsToDouble(sums[Y]),
        longBitsToDouble(sums[X]),
        longBitsToDouble(sums[Y + 1]),
        longBitsToDouble(sums[X + 1]),
        longBitsToDouble(sums[PRODUCTS]));
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    var ys = (FixedVector) arguments.column(0);
    var xs = (FixedVector) arguments.column(1);
    for (int row = 0; row < arguments.rowCount(); row++) {
      if (!ys.isNull(row) && !xs.isNull(row)) {
        int at = groups[row] * WIDTH;
        double count = (double) ++words[at];
        double weight = Moments.weight(count);
        double y =
            Moments.addValue(words, at + Y, count, weight, longBitsToDouble(ys.values()[row]));
        double x =
            Moments.addValue(words, at + X, count, weight, longBitsToDouble(xs.values()[row]));
        addProduct(at, x * y * weight);
      }
    }
  }

  @Override
  void combine(long[] source, int from, int to) {
    double y = Moments.combineSums(source, from + Y, source[from], words, to + Y, words[to]);
    double x = Moments.combineSums(source, from + X, source[from], words, to + X, words[to]);
    addProduct(
        to,
        longBitsToDouble(source[from + PRODUCTS])
            + x * y * Moments.weight(words[to], source[from]));
    words[to] += source[from];
  }

  private void addProduct(int at, double product) {
    double sum = longBitsToDouble(words[at + PRODUCTS]) + product;
    words[at + PRODUCTS] = doubleToRawLongBits(Double.isInfinite(sum) ? Double.NaN : sum);
  }
}
