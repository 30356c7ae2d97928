package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.batch;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.hash.DistinctSketch;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.storage.encoding.RandomColumns;

class LoadTest extends ShardFixture {
  @ParameterizedTest
  @EnumSource(names = {"BIGINT", "DOUBLE", "NUMERIC", "INTERVAL", "TEXT"})
  void anyValuesComeBackInOrderAndWithinTheirBounds(TypeKind kind) {
    List<Column> columns = List.of(new Column(7, "c", SqlType.of(kind), false, null));
    for (int seed = 1; seed <= 60; seed++) {
      var random = new Random(seed * 1_000_003L);
      Table table = Rows.table(seed, columns, List.of(), RandomColumns.compression(random));
      int count = RandomColumns.length(random);
      var batch = new Batch(count, List.of(RandomColumns.vector(random, SqlType.of(kind), count)));
      List<List<@Nullable Datum>> expected =
          IntStream.range(0, count).mapToObj(batch::row).toList();

      insert(shard, table, batch, seed);
      assertThat(rows(table, columns)).as("seed %d", seed).isEqualTo(expected);
      shard.rewrite(table, new Cancellation()).close();
      assertThat(rows(table, columns)).as("seed %d, as a part", seed).isEqualTo(expected);
    }
  }

  @Test
  void writesOnlyTheChosenRows() {
    int[] rows = IntStream.range(0, MANY).map(row -> 2 * (MANY - row) - 1).toArray();
    Insertion insertion = shard.begin("t").insert(TABLE, 0);
    Insertion.Writer writer = insertion.writer(Rows.memory());
    writer.write(batch(ids(0, 2 * MANY)), rows, MANY - 1);
    writer.finish();
    Rows.complete(insertion);
    shard.prepare("t");
    shard.commit("t", 1);

    assertThat(scan(shard, TABLE, 1))
        .isEqualTo(IntStream.of(rows).limit(MANY - 1).asLongStream().boxed().toList());
  }

  @Test
  void sortsEachPartByTheKeyWithNullsLast() {
    Table sorted = Rows.sortedTable(1);
    insert(shard, sorted, 0, 3 * MANY, 1);

    var expected = new ArrayList<>(ids(0, 3 * MANY));
    expected.sort(
        Comparator.comparing(
            id -> (Bytes) Rows.name(id), Comparator.nullsLast(Comparator.<Bytes>naturalOrder())));
    assertThat(scan(shard, sorted, 1)).isEqualTo(expected);
    assertThat(info().parts()).hasSize(1);
  }

  @Test
  void aColumnThatWasNotStoredHasItsEarlierValue() {
    insert(shard, TABLE, 0, MANY, 1);
    insert(shard, TABLE, 0, 2, 2);
    List<Column> added =
        List.of(
            new Column(3, "a", SqlType.TEXT, false, null),
            new Column(5, "c", SqlType.TEXT, false, null).withEarlierValue(Datum.of("old")),
            new Column(4, "b", SqlType.DATE, false, null));

    assertThat(rows(TABLE, added))
        .isEqualTo(Collections.nCopies(MANY + 2, Arrays.asList(null, Datum.of("old"), null)));
  }

  @Test
  void longValuesMakeShortRowGroups() {
    var column = new Column(1, "document", SqlType.BYTEA, false, null);
    Table table = Rows.table(1, List.of(column), List.of(), Compression.LOW);
    var pool = new BytesPool(1, 1);
    pool.add(Bytes.of(new byte[1 << 20]));
    insert(shard, table, new Batch(100, List.of(new BytesVector(pool, new int[100], null))), 1);

    try (TableRead read = shard.read(1, Visibility.at(1, _ -> false), null)) {
      assertThat(read.rowGroups()).allMatch(group -> group.rowCount() <= 32);
      assertThat(read.rowGroups().getFirst().bounds(column).max().toString()).hasSize(32);
    }
    assertThat(rows(table, List.of(column))).hasSize(100).containsOnly(List.of(pool.get(0)));
  }

  @Test
  void manyPartitionsNeedLittleMemoryAndFewFiles() {
    writeMemory = new WriteMemory(1_000_000);
    reopen();
    var budget = new MemoryBudget(1 << 30);
    List<Table> partitions = LongStream.range(0, 100).mapToObj(Rows::table).toList();
    List<Insertion> insertions =
        partitions.stream().map(partition -> shard.begin("t").insert(partition, 0)).toList();
    List<Insertion.Writer> writers =
        insertions.stream().map(insertion -> insertion.writer(budget.openAccount())).toList();
    for (int round = 0; round < 30; round++) {
      Batch rows = batch(ids(100L * round, 100L * round + 100));
      for (Insertion.Writer writer : writers) {
        writer.write(rows);
        assertThat(budget.usedBytes()).isLessThanOrEqualTo(1_000_000);
      }
    }
    writers.forEach(Insertion.Writer::finish);
    insertions.forEach(Rows::complete);
    shard.prepare("t");
    shard.commit("t", 1);

    assertThat(budget.usedBytes()).isZero();
    assertThat(disk.mostOpenFiles()).isLessThan(70);
    assertThat(info().parts().getFirst().rowGroupCount()).isGreaterThan(3);
    shard.maintenance().catchUp(Rows.NEVER);
    assertThat(info().parts().getFirst().rowGroupCount()).isEqualTo(1);
    crash();
    partitions.forEach(
        partition ->
            assertThat(scan(shard, partition, 1).stream().sorted().toList())
                .isEqualTo(ids(0, 3000)));
  }

  @Test
  void aWriterHoldsLessWhenItsQueryHasNoMemoryLeft() {
    Insertion insertion = shard.begin("t").insert(TABLE, 0);
    Insertion.Writer writer = insertion.writer(new MemoryBudget(100_000).openAccount());
    for (long from = 0; from < MANY; from += 1000) {
      writer.write(batch(ids(from, from + 1000)));
    }
    writer.finish();
    Rows.complete(insertion);
    shard.prepare("t");
    shard.commit("t", 1);
    assertThat(info().parts().getFirst().rowGroupCount()).isGreaterThan(4);
    assertThat(scan(shard, TABLE, 1)).isEqualTo(ids(0, MANY));
  }

  @Test
  void statisticsCoverColdHotAndStashedRows() {
    insert(shard, TABLE, 0, MANY, 1);
    objects.demote(shard, TABLE);
    insert(shard, TABLE, MANY, 2 * MANY, 2);
    insert(shard, TABLE, -11, 0, 3);
    reopen();

    TableStatistics statistics = shard.statistics(TABLE.id());

    assertThat(statistics.rowCount()).isEqualTo(2 * MANY + 11);
    assertThat(statistics.columns()).containsOnlyKeys(1, 2);
    ColumnStatistics id = statistics.columns().get(1);
    assertThat(List.of(id.min(), id.max())).containsExactly(Datum.of(-11), Datum.of(2L * MANY - 1));
    assertThat(DistinctSketch.of(id.distinctSketch()).estimate())
        .isBetween(1.85 * MANY, 2.15 * MANY);
    ColumnStatistics name = statistics.columns().get(2);
    assertThat(name.nullCount()).isEqualTo(Math.ceilDiv(2 * MANY, 11) + 1);
    assertThat(DistinctSketch.of(name.distinctSketch()).estimate()).isBetween(22.0, 24.0);
    assertThat(objects.fetches).hasValue(0);
    assertThat(shard.statistics(99)).isEqualTo(TableStatistics.EMPTY);
  }

  private List<List<@Nullable Datum>> rows(Table table, List<Column> columns) {
    try (TableRead read = shard.read(table.id(), Visibility.at(LATEST, _ -> false), null)) {
      return Rows.rows(read.rowGroups(), columns);
    }
  }
}
