package skein.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.catalog.ColumnStatistics;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.text.RandomValues;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

class DistributionHashTest {
  private static final int MANY_SHARDS = 1 << 30;

  private final Random random = new Random(5);

  /// Stored rows lie where these numbers put them. They were computed from the documented
  /// definition, apart from the code.
  @ParameterizedTest
  @CsvSource({
    "BIGINT, , 44035120",
    "BIGINT, 42, 796249225",
    "INTEGER, -1, 959863901",
    "DATE, 1970-01-11, 35767471",
    "DOUBLE, 1.5, 901164131",
    "NUMERIC, 1.50, 164957753",
    "INTERVAL, 1 day, 838846701",
    "TEXT, '', 376191836",
    "TEXT, abc, 498338828"
  })
  void theHashNeverChanges(TypeKind kind, String text, int shard) {
    assertThat(shard(SqlType.of(kind), text)).isEqualTo(shard);
  }

  @Test
  void equalValuesOfDifferentTypesHashAlike() {
    assertThat(
            Stream.of(
                    SqlType.SMALLINT,
                    SqlType.BIGINT,
                    SqlType.numeric(5, 2),
                    SqlType.numeric(38, 30))
                .map(type -> shard(type, "-500")))
        .containsOnly(shard(SqlType.INTEGER, "-500"));
    assertThat(shard(SqlType.numeric(38, 30), "1.25"))
        .isEqualTo(shard(SqlType.numeric(3, 2), "1.25"));
    assertThat(shard(SqlType.numeric(38, 10), "1e25"))
        .isEqualTo(shard(SqlType.numeric(38, 0), "1e25"));
    assertThat(shard(SqlType.REAL, "-0")).isEqualTo(shard(SqlType.DOUBLE, "0"));
    assertThat(shard(SqlType.INTERVAL, "1 month")).isEqualTo(shard(SqlType.INTERVAL, "720 hours"));
    assertThat(shard(SqlType.of(TypeKind.CHAR, 5), "ab ")).isEqualTo(shard(SqlType.TEXT, "ab"));
    assertThat(DistributionHash.hashesAlike(SqlType.INTEGER, SqlType.NUMERIC)).isTrue();
    assertThat(DistributionHash.hashesAlike(SqlType.INTEGER, SqlType.DOUBLE)).isFalse();
    assertThat(DistributionHash.hashesAlike(SqlType.DATE, SqlType.TIMESTAMP)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void batchesAndSingleRowsAgree(TypeKind kind) {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.of(kind));
    for (int percentNull : List.of(0, 20)) {
      List<List<Datum>> rows =
          Stream.generate(
                  () ->
                      Arrays.asList(
                          RandomValues.next(types.get(0), random),
                          random.nextInt(100) < percentNull
                              ? null
                              : RandomValues.next(types.get(1), random)))
              .limit(200)
              .toList();
      var shards = new int[rows.size()];
      DistributionHash.shards(types, Batch.ofRows(types, rows), 12, shards);

      assertThat(shards)
          .isEqualTo(
              rows.stream().mapToInt(row -> DistributionHash.shard(types, row, 12)).toArray());
    }
  }

  @Test
  void regularKeysSpreadEvenly() {
    var counts = new int[12];
    for (long key = 0; key < 120_000; key++) {
      counts[
          DistributionHash.shard(
              List.of(SqlType.BIGINT), List.of(Datum.of(key * 96)), counts.length)]++;
    }
    assertThat(Arrays.stream(counts))
        .allSatisfy(count -> assertThat(count).isBetween(9600, 10_400));
  }

  @Test
  void sketchesCountTheUnionAfterBeingStored() {
    FixedVector keys = FixedVector.of(LongStream.range(0, 100_000).toArray());
    var first = new DistinctSketch();
    first.add(SqlType.BIGINT, keys, 0, 70_000);
    var second = new DistinctSketch();
    second.add(SqlType.BIGINT, keys, 40_000, 100_000);

    ColumnStatistics merged =
        StatisticsMerge.merge(
            SqlType.BIGINT,
            new ColumnStatistics(1, Datum.of(0), Datum.of(69_999), first.toBytes()),
            new ColumnStatistics(2, Datum.of(40_000), Datum.of(99_999), second.toBytes()));

    assertThat(DistinctSketch.of(merged.distinctSketch()).estimate())
        .isCloseTo(100_000, withinPercentage(7));
    assertThat(List.of(merged.nullCount(), merged.min().asLong(), merged.max().asLong()))
        .containsExactly(3L, 0L, 99_999L);
    assertThatThrownBy(() -> DistinctSketch.of(new byte[] {9})).hasMessageStartingWith("[XX001]");
  }

  private static int shard(SqlType type, String text) {
    Datum value = text == null ? null : ValueText.parse(type, text, ZoneOffset.UTC);
    return DistributionHash.shard(List.of(type), Collections.singletonList(value), MANY_SHARDS);
  }
}
