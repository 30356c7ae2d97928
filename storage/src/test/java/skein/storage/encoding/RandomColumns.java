package skein.storage.encoding;

import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Seeded columns in the shapes that the encodings look for, and in shapes that fool a sample.
public final class RandomColumns {
  private static final long[] EDGES = {
    Long.MIN_VALUE, Long.MAX_VALUE, -1, 0, 1, Long.MIN_VALUE + 1
  };
  private static final double[] FLOAT_EDGES = {
    Double.NaN,
    -0.0,
    0.0,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    1e300,
    0.1 + 0.2
  };
  private static final String[] LETTERS = {"a", "b", "\0", "\u007F", "é", "語", "😀"};

  private RandomColumns() {}

  public static int length(Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> random.nextInt(1, 4);
      case 1 -> 256 * random.nextInt(1, 5) + random.nextInt(-1, 2);
      case 2 -> random.nextInt(1, RowGroup.MAX_ROWS + 1);
      default -> random.nextInt(1, 2500);
    };
  }

  public static Compression compression(Random random) {
    return List.of(Compression.values()).get(random.nextInt(3));
  }

  static long[] integers(Random random, int count) {
    long base = random.nextLong() >> random.nextInt(64);
    int shift = random.nextInt(64);
    long step = random.nextLong() >> random.nextInt(64);
    int runLength = random.nextInt(1, 400);
    long[] few = random.longs(random.nextInt(1, 300)).toArray();
    IntToLongFunction shape =
        switch (random.nextInt(8)) {
          case 0 -> _ -> base;
          case 1 -> _ -> base + (random.nextLong() >>> shift);
          case 2 -> row -> base + row * step + random.nextInt(3);
          case 3 -> row -> few[row / runLength % few.length];
          case 4 -> _ -> few[random.nextInt(few.length)];
          case 5 -> _ -> base + step * random.nextInt(1000);
          case 6 -> row -> base + row / 4 * step;
          default -> _ -> EDGES[random.nextInt(EDGES.length)];
        };
    return spoil(random, IntStream.range(0, count).mapToLong(shape).toArray(), random::nextLong);
  }

  static long[] floats(Random random, int count) {
    double power = Math.pow(10, random.nextInt(12));
    int shift = random.nextInt(64);
    double center = random.nextGaussian();
    DoubleSupplier edge = () -> FLOAT_EDGES[random.nextInt(FLOAT_EDGES.length)];
    DoubleSupplier shape =
        switch (random.nextInt(5)) {
          case 0, 1 -> () -> (double) (random.nextLong() >> shift) / power;
          case 2 -> () -> center + random.nextDouble() / power;
          case 3 -> random::nextFloat;
          default -> edge;
        };
    long[] bits =
        DoubleStream.generate(shape).limit(count).mapToLong(Double::doubleToRawLongBits).toArray();
    return spoil(random, bits, () -> Double.doubleToRawLongBits(edge.getAsDouble()));
  }

  /// Sometimes breaks the pattern, in one place or over a stretch.
  private static long[] spoil(Random random, long[] values, LongSupplier stranger) {
    if (random.nextInt(3) == 0) {
      int from = random.nextInt(values.length);
      int to = random.nextBoolean() ? from + 1 : random.nextInt(from, values.length);
      IntStream.range(from, to).forEach(row -> values[row] = stranger.getAsLong());
    }
    return values;
  }

  /// Any bits that the type's layout can hold, with more rows in the arrays than `count`.
  public static Vector vector(Random random, SqlType type, int count) {
    int capacity = count + random.nextInt(3);
    boolean[] nulls = nulls(random, capacity);
    if (type.kind().isBytes()) {
      return strings(random, capacity, nulls);
    }
    long[] values = type.kind().isFloat() ? floats(random, capacity) : integers(random, capacity);
    long[] highs =
        switch (type.kind().isWide() ? random.nextInt(3) : 0) {
          case 0 -> null;
          case 1 -> LongStream.of(values).map(value -> value >> 63).toArray();
          default -> LongStream.of(integers(random, capacity)).map(high -> high >> 4).toArray();
        };
    return new FixedVector(values, highs, nulls);
  }

  private static boolean @Nullable [] nulls(Random random, int count) {
    if (random.nextBoolean()) {
      return null;
    }
    double share = new double[] {0, 0.002, 0.5, 0.998, 1}[random.nextInt(5)];
    var nulls = new boolean[count];
    IntStream.range(0, count).forEach(row -> nulls[row] = random.nextDouble() < share);
    return nulls;
  }

  private static Vector strings(Random random, int count, boolean @Nullable [] nulls) {
    int poolSize = random.nextBoolean() ? count : random.nextInt(1, 40);
    int maxLetters = 1 + random.nextInt(random.nextBoolean() ? 6 : 30);
    String prefix =
        LETTERS[random.nextInt(LETTERS.length)].repeat(
            random.nextBoolean() ? 0 : random.nextInt(35));
    var pool = new BytesPool(1, 0);
    while (pool.size() < poolSize) {
      var text = new StringBuilder(prefix);
      random
          .ints(random.nextInt(maxLetters), 0, LETTERS.length)
          .forEach(at -> text.append(LETTERS[at]));
      pool.add(Bytes.of(text.toString()));
    }
    IntStream entries =
        random.nextBoolean()
            ? random.ints(count, 0, poolSize)
            : IntStream.range(0, count).map(row -> row % poolSize);
    return new BytesVector(pool, entries.toArray(), nulls);
  }

  public static List<@Nullable Datum> values(Vector vector, int count) {
    return IntStream.range(0, count).<@Nullable Datum>mapToObj(vector::get).toList();
  }
}
