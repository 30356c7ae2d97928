package skein.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;
import skein.engine.vector.VectorBuilder;

class BlockCodecTest {
  @ParameterizedTest
  @EnumSource(names = {"BIGINT", "DOUBLE", "NUMERIC", "INTERVAL", "TEXT"})
  void givesBackEveryValue(TypeKind kind) {
    SqlType type = SqlType.of(kind);
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(31L * seed + kind.name().hashCode());
      int count = RandomColumns.length(random);
      Vector vector = RandomColumns.vector(random, type, count);
      byte[] block =
          BlockCodec.encode(DenseColumn.of(type, vector, count), RandomColumns.compression(random));
      assertThat(RandomColumns.values(BlockCodec.decode(block, type, count), count))
          .as("seed %d", seed)
          .isEqualTo(RandomColumns.values(vector, count));
    }
  }

  @ParameterizedTest
  @EnumSource(ColumnEncoding.class)
  void aDeclaredChainGivesBackEveryValue(ColumnEncoding step) {
    List<TypeKind> kinds =
        Stream.of(TypeKind.BIGINT, TypeKind.DOUBLE, TypeKind.NUMERIC, TypeKind.TEXT)
            .filter(step::suits)
            .toList();
    for (int seed = 0; seed < 100; seed++) {
      var random = new Random(seed);
      SqlType type = SqlType.of(kinds.get(seed % kinds.size()));
      int count = RandomColumns.length(random);
      Vector vector = RandomColumns.vector(random, type, count);
      byte[] block =
          BlockCodec.encode(
              DenseColumn.of(type, vector, count),
              RandomColumns.compression(random),
              List.of(step));
      assertThat(RandomColumns.values(BlockCodec.decode(block, type, count), count))
          .as("seed %d", seed)
          .isEqualTo(RandomColumns.values(vector, count));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BIGINT", "DOUBLE", "TEXT"})
  void aBlockThatStaysPackedGivesBackAnyRows(TypeKind kind) {
    SqlType type = SqlType.of(kind);
    int packedCount = 0;
    for (int seed = 0; seed < 400; seed++) {
      var random = new Random(31L * seed + kind.name().hashCode());
      int count = Math.max(1, RandomColumns.length(random));
      Vector vector = RandomColumns.vector(random, type, count);
      byte[] bytes =
          BlockCodec.encode(DenseColumn.of(type, vector, count), RandomColumns.compression(random));
      Block block = BlockCodec.open(bytes, type, count, values -> Block.of(values, count));
      packedCount += block.isPacked() ? 1 : 0;

      int first = random.nextInt(count);
      int[] some = IntStream.range(0, count).filter(_ -> random.nextInt(3) == 0).toArray();
      for (Rows rows :
          List.of(
              Rows.range(first, count - first),
              Rows.range(first, random.nextInt(count - first)),
              Rows.of(some, some.length))) {
        assertThat(RandomColumns.values(block.read(rows, new VectorBuffer()), rows.count()))
            .as("seed %d", seed)
            .isEqualTo(
                IntStream.range(0, rows.count()).mapToObj(at -> vector.get(rows.get(at))).toList());
      }
    }
    assertThat(packedCount).isPositive();
  }

  @Test
  void aDeclaredChainDecidesTheSize() {
    var rising =
        DenseColumn.of(SqlType.BIGINT, FixedVector.of(LongStream.range(0, 4096).toArray()), 4096);
    Function<List<ColumnEncoding>, Integer> size =
        chain -> BlockCodec.encode(rising, Compression.LOW, chain).length;

    assertThat(size.apply(List.of(ColumnEncoding.NONE))).isBetween(8 * 4096, 8 * 4096 + 8);
    assertThat(size.apply(List.of(ColumnEncoding.BITPACK))).isBetween(4096, 4096 + 64);
    assertThat(size.apply(List.of(ColumnEncoding.BITPACK, ColumnEncoding.LZ4))).isBetween(256, 512);
    assertThat(size.apply(List.of(ColumnEncoding.DELTA))).isLessThan(32);
  }

  @Test
  void repeatedTextDecodesToAPoolWithEachValueOnce() {
    List<String> labels =
        List.of("", "\0", "a", "a\0", "seven..", "eight...", "a rather longer label");
    var column = new VectorBuilder(SqlType.TEXT, 1);
    IntStream.range(0, 5000)
        .forEach(row -> column.append(row % 9 == 8 ? null : Datum.of(labels.get(row % 7))));

    byte[] block =
        BlockCodec.encode(DenseColumn.of(SqlType.TEXT, column.build(), 5000), Compression.LOW);

    BytesPool pool = ((BytesVector) BlockCodec.decode(block, SqlType.TEXT, 5000)).pool();
    assertThat(IntStream.range(0, pool.size()).mapToObj(entry -> pool.get(entry).toString()))
        .isEqualTo(labels);
  }

  @Test
  void textThatIsAllNullIsSafeToRead() {
    var column = new VectorBuilder(SqlType.TEXT, 1);
    column.appendNull();

    var dense = (BytesVector) DenseColumn.of(SqlType.TEXT, column.build(), 1).toVector();

    assertThat(dense.entries()[0]).isLessThan(dense.pool().size());
    assertThat(dense.get(0)).isNull();
  }

  @Test
  void higherCompressionMakesProseSmaller() {
    var random = new Random(1);
    List<String> words = List.of("quick", "brown", "fox", "jumps", "over", "the", "lazy", "dog");
    var column = new VectorBuilder(SqlType.TEXT, 1);
    for (int row = 0; row < 5000; row++) {
      column.append(
          Datum.of(random.ints(9, 0, 8).mapToObj(words::get).collect(Collectors.joining(" "))));
    }
    var dense = DenseColumn.of(SqlType.TEXT, column.build(), 5000);

    List<Integer> sizes =
        Stream.of(Compression.values())
            .map(level -> BlockCodec.encode(dense, level).length)
            .toList();

    assertThat(sizes).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(sizes.getFirst()).isLessThan(5000 * 45 / 2);
  }
}
