package skein.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import skein.engine.block.RowGroup;

class IntegerStreamsTest {
  private static final int COUNT = RowGroup.MAX_ROWS;

  static List<Encoding> encodings() {
    return List.of(
        new BitPacking(),
        new Delta(),
        new RunLength(),
        new Multiple(),
        new Dictionary(),
        new Decimal(),
        new Xor());
  }

  @ParameterizedTest
  @MethodSource("encodings")
  void anEncodingGivesBackWhateverItAccepts(Encoding encoding) {
    int accepted = 0;
    for (int seed = 0; seed < 400; seed++) {
      var random = new Random(seed);
      int count = RandomColumns.length(random);
      long[] values =
          seed % 2 == 0
              ? RandomColumns.integers(random, count)
              : RandomColumns.floats(random, count);
      var out = new ByteOutput(0);
      if (encoding.write(values, count, out, IntegerStreams.FOR_FLOATS)) {
        accepted++;
        var in = new ByteInput(out.toArray());
        assertThat(Arrays.mismatch(encoding.read(in, count), values))
            .as("seed %d", seed)
            .isEqualTo(-1);
        assertThat(in.remaining()).isZero();
      }
    }
    assertThat(accepted).isGreaterThan(20);
  }

  @Test
  void packsEveryWidth() {
    var random = new Random(1);
    for (int width = 1; width <= 64; width++) {
      int shift = 64 - width;
      long[] values = random.longs(300 + width).map(value -> value >> shift).toArray();
      var out = new ByteOutput(0);
      new IntegerStreams(List.of()).write(values, values.length, out);
      assertThat(IntegerStreams.read(new ByteInput(out.toArray()), values.length))
          .isEqualTo(values);
    }
  }

  @Test
  void findsTheShapeOfCommonColumns() {
    var random = new Random(1);
    long[] codes = random.longs(16).toArray();
    assertThat(bitsPerValue(_ -> 42)).isLessThan(0.1);
    assertThat(bitsPerValue(row -> 1_000_000L + row)).isLessThan(0.1);
    assertThat(bitsPerValue(row -> row / 4 * 8L)).isLessThan(0.1);
    assertThat(bitsPerValue(row -> codes[row / 1000 % 16])).isLessThan(0.2);
    assertThat(bitsPerValue(_ -> codes[random.nextInt(16)])).isLessThan(4.2);
    assertThat(bitsPerValue(_ -> 1_700_000_000_000_000L + 1_000_000L * random.nextInt(65_536)))
        .isLessThan(16.2);
    assertThat(bitsPerValue(row -> row == 5000 ? Long.MAX_VALUE : random.nextInt(256)))
        .isLessThan(8.6);
    assertThat(bitsPerValue(_ -> Double.doubleToLongBits(random.nextInt(65_536) / 100.0)))
        .isLessThan(16.2);
    assertThat(bitsPerValue(_ -> Double.doubleToLongBits(random.nextFloat() - 0.5f)))
        .isLessThan(36);
    assertThat(bitsPerValue(_ -> random.nextLong())).isLessThan(64.4);
  }

  private static double bitsPerValue(IntToLongFunction shape) {
    var out = new ByteOutput(0);
    IntegerStreams.FOR_FLOATS.write(
        IntStream.range(0, COUNT).mapToLong(shape).toArray(), COUNT, out);
    return 8.0 * out.size() / COUNT;
  }
}
