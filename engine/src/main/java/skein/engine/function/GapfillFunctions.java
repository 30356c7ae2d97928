package skein.engine.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import skein.core.value.Interval;
import skein.engine.time.Buckets;

/// What plans need to make the rows that `time_bucket_gapfill` adds.
public final class GapfillFunctions {
  private GapfillFunctions() {}

  @SqlFunction("bucket_number(interval, timestamp) -> bigint")
  public static long number(Interval width, long timestamp) {
    return Buckets.number(width, timestamp);
  }

  @SqlFunction("bucket_number(bigint, bigint) -> bigint")
  public static long integerNumber(long width, long value) {
    return Math.floorDiv(value, Buckets.positive(width));
  }

  @SqlFunction("bucket_start(interval, bigint) -> timestamp")
  public static long start(Interval width, long number) {
    return Buckets.start(width, number);
  }

  @SqlFunction(value = "gapfill_bound(bigint) -> bigint", acceptsNulls = true)
  public static long bound(@Nullable Long number) {
    if (number == null) {
      throw Errors.invalidParameter(
          "the width, start and finish of time_bucket_gapfill cannot be NULL");
    }
    return number;
  }

  /// The value at `x` on the line through two points. The x are times or integers.
  @SqlFunction("interpolate(any, any, double, any, double) -> double")
  public static double interpolate(long x, long x0, double y0, long x1, double y1) {
    double before = (double) (x - x0);
    double after = (double) (x1 - x);
    return (y0 * after + y1 * before) / (before + after);
  }

  @SqlFunction("interpolate(any, any, bigint, any, bigint) -> bigint")
  public static long interpolateIntegers(long x, long x0, long y0, long x1, long y1) {
    BigDecimal before = BigDecimal.valueOf(x).subtract(BigDecimal.valueOf(x0));
    BigDecimal after = BigDecimal.valueOf(x1).subtract(BigDecimal.valueOf(x));
    return after
        .multiply(BigDecimal.valueOf(y0))
        .add(before.multiply(BigDecimal.valueOf(y1)))
        .divide(before.add(after), 0, RoundingMode.HALF_UP)
        .longValueExact();
  }
}
