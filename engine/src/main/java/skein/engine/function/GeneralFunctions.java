package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.VOLATILE;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.Datum;

/// Functions that belong to no one type.
public final class GeneralFunctions {
  private GeneralFunctions() {}

  @SqlFunction("at_most_one_row(bigint) -> boolean")
  public static boolean atMostOneRow(long rowCount) {
    if (rowCount > 1) {
      throw SqlError.of(
          SqlState.CARDINALITY_VIOLATION,
          "more than one row returned by a subquery used as an expression");
    }
    return true;
  }

  @SqlFunction(
      value = "num_nulls(any...) -> integer",
      acceptsNulls = true,
      fails = NEVER,
      doc = "How many arguments are NULL.")
  public static long countNulls(@Nullable Datum[] values) {
    return Collections.frequency(Arrays.asList(values), null);
  }

  @SqlFunction(
      value = "num_nonnulls(any...) -> integer",
      acceptsNulls = true,
      fails = NEVER,
      doc = "How many arguments are not NULL.")
  public static long countValues(@Nullable Datum[] values) {
    return values.length - countNulls(values);
  }

  @SqlFunction(
      value = "random() -> double",
      volatility = VOLATILE,
      fails = NEVER,
      doc = "A random number from 0 up to 1.")
  public static double random() {
    return ThreadLocalRandom.current().nextDouble();
  }

  @SqlFunction(
      value = {"random(integer, integer) -> integer", "random(bigint, bigint) -> bigint"},
      volatility = VOLATILE,
      doc = "A random integer between two bounds, both included.")
  public static long randomBetween(long min, long max) {
    if (min > max) {
      throw Errors.invalidParameter("lower bound must be less than or equal to upper bound");
    }
    var random = ThreadLocalRandom.current();
    if (max < Long.MAX_VALUE) {
      return random.nextLong(min, max + 1);
    }
    return min > Long.MIN_VALUE ? random.nextLong(min - 1, max) + 1 : random.nextLong();
  }

  @SqlFunction(
      value = {
        "random_normal() -> double",
        "random_normal(double) -> double",
        "random_normal(double, double) -> double"
      },
      volatility = VOLATILE,
      fails = NEVER,
      doc =
          "A number from the normal distribution with a `mean` and a `stddev`, by default 0 and 1.")
  @Parameters("mean = 0, stddev = 1")
  public static double randomNormal(Datum[] given) {
    return (given.length > 0 ? given[0].asDouble() : 0)
        + (given.length > 1 ? given[1].asDouble() : 1) * ThreadLocalRandom.current().nextGaussian();
  }

  @SqlFunction(
      value = {"gen_random_uuid() -> uuid", "uuidv4() -> uuid"},
      volatility = VOLATILE,
      fails = NEVER,
      doc = "A random UUID of version 4.")
  public static Bytes randomUuid() {
    UUID uuid = UUID.randomUUID();
    return Bytes.of(
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits())
            .array());
  }
}
