package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.summary.CoMoments;
import skein.engine.summary.CoMoments.Sums;
import skein.engine.summary.ExactMoments;
import skein.engine.summary.Moments;
import skein.engine.summary.Picks;
import skein.engine.summary.Sketches;

/// Read the values of aggregates from the states of `skein.engine.summary`.
public final class SummaryFunctions {
  /// One more than the result has, so that it can be rounded.
  private static final int DECIMALS = SqlType.FREE_SCALE + 1;

  private SummaryFunctions() {}

  @SqlFunction(value = "variance(bytea, boolean) -> double", fails = NEVER)
  public static @Nullable Double variance(Bytes moments, boolean isSample) {
    return Moments.variance(moments, isSample);
  }

  @SqlFunction(value = "stddev(bytea, boolean) -> double", fails = NEVER)
  public static @Nullable Double deviation(Bytes moments, boolean isSample) {
    Double variance = variance(moments, isSample);
    return variance == null ? null : Math.sqrt(variance);
  }

  @SqlFunction("variance(bytea, boolean, integer) -> numeric")
  public static @Nullable BigDecimal exactVariance(Bytes moments, boolean isSample, long scale) {
    return ExactMoments.variance(moments, (int) scale, isSample, DECIMALS);
  }

  @SqlFunction("stddev(bytea, boolean, integer) -> numeric")
  public static @Nullable BigDecimal exactDeviation(Bytes moments, boolean isSample, long scale) {
    BigDecimal variance = ExactMoments.variance(moments, (int) scale, isSample, 2 * DECIMALS);
    return variance == null ? null : new BigDecimal(variance.unscaledValue().sqrt(), DECIMALS);
  }

  @SqlFunction(value = "regr_count(bytea) -> bigint", fails = NEVER)
  public static long count(Bytes state) {
    return CoMoments.read(state).count();
  }

  @SqlFunction(value = "regr_avgx(bytea) -> double", fails = NEVER)
  public static double meanOfX(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.x() / sums.count();
  }

  @SqlFunction(value = "regr_avgy(bytea) -> double", fails = NEVER)
  public static double meanOfY(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.y() / sums.count();
  }

  @SqlFunction(value = "regr_sxx(bytea) -> double", fails = NEVER)
  public static double squaresOfX(Bytes state) {
    return CoMoments.read(state).xx();
  }

  @SqlFunction(value = "regr_syy(bytea) -> double", fails = NEVER)
  public static double squaresOfY(Bytes state) {
    return CoMoments.read(state).yy();
  }

  @SqlFunction(value = "regr_sxy(bytea) -> double", fails = NEVER)
  public static double products(Bytes state) {
    return CoMoments.read(state).xy();
  }

  @SqlFunction(value = "covar_pop(bytea) -> double", fails = NEVER)
  public static double covariance(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.xy() / sums.count();
  }

  @SqlFunction(value = "covar_samp(bytea) -> double", fails = NEVER)
  public static @Nullable Double sampleCovariance(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.count() == 1 ? null : sums.xy() / (sums.count() - 1);
  }

  @SqlFunction(value = "corr(bytea) -> double", fails = NEVER)
  public static @Nullable Double correlation(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.xx() == 0 || sums.yy() == 0 ? null : sums.xy() / Math.sqrt(sums.xx() * sums.yy());
  }

  @SqlFunction(value = "regr_r2(bytea) -> double", fails = NEVER)
  public static @Nullable Double determination(Bytes state) {
    Sums sums = CoMoments.read(state);
    if (sums.xx() == 0) {
      return null;
    }
    return sums.yy() == 0 ? 1 : sums.xy() * sums.xy() / (sums.xx() * sums.yy());
  }

  @SqlFunction(value = "regr_slope(bytea) -> double", fails = NEVER)
  public static @Nullable Double slope(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.xx() == 0 ? null : sums.xy() / sums.xx();
  }

  @SqlFunction(value = "regr_intercept(bytea) -> double", fails = NEVER)
  public static @Nullable Double intercept(Bytes state) {
    Sums sums = CoMoments.read(state);
    return sums.xx() == 0 ? null : (sums.y() - sums.x() * sums.xy() / sums.xx()) / sums.count();
  }

  @SqlFunction(value = "approx_count_distinct(bytea) -> bigint", fails = NEVER)
  public static long distinctCount(Bytes sketch) {
    return Sketches.count(sketch);
  }

  /// A call has the type of the value that was picked, whatever that is.
  @SqlFunction(value = "picked(bytea) -> bytea", fails = NEVER)
  public static @Nullable Datum picked(Bytes state) {
    return Picks.value(state);
  }
}
