package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;

/// Reads a shard that was written in version 1 of the formats. When a format changes, keep this
/// sample and add another: [#main] writes one.
class FormatTest {
  private static final Path SAMPLE = Path.of("src/test/resources/format-1");
  private static final int ROW_COUNT = 600;

  /// One for each encoding and each form of block.
  private static final List<Shape> SHAPES =
      List.of(
          new Shape(SqlType.INTEGER, row -> Datum.of(scatter(row) >> 54)),
          new Shape(SqlType.BIGINT, row -> Datum.of(scatter(row))),
          new Shape(SqlType.DATE, row -> Datum.of(19_000L + row)),
          new Shape(SqlType.BIGINT, row -> Datum.of(scatter(row / 50))),
          new Shape(SqlType.TIMESTAMP, row -> Datum.of((scatter(row) >>> 50) * 1_000_000)),
          new Shape(SqlType.BIGINT, row -> Datum.of(scatter(scatter(row) >>> 60))),
          new Shape(SqlType.DOUBLE, row -> Datum.of((double) (scatter(row) >> 50) / 100)),
          new Shape(
              SqlType.DOUBLE, row -> Datum.of(row % 10 == 0 ? Math.PI / (row + 1) : row * 1024.0)),
          new Shape(
              SqlType.numeric(38, 2), row -> row % 5 == 0 ? null : new Int128(row - 300L, row)),
          new Shape(SqlType.TEXT, row -> Datum.of("a long text that has a number in it, é " + row)),
          new Shape(SqlType.TEXT, row -> Rows.name(row)),
          new Shape(SqlType.UUID, _ -> null));

  private static final List<Column> COLUMNS =
      IntStream.range(0, SHAPES.size())
          .mapToObj(
              index -> new Column(index + 1, "c" + index, SHAPES.get(index).type(), false, null))
          .toList();

  private static final Table LZ4 = Rows.table(1, COLUMNS, List.of(), Compression.LOW);
  private static final Table ZSTANDARD = Rows.table(2, COLUMNS, List.of(), Compression.MIDDLE);
  private static final Table ROW_MAJOR =
      Rows.table(6, COLUMNS, List.of(), Compression.LOW)
          .edit()
          .orientation(Table.Orientation.ROW)
          .build();
  private static final Table MIXED = Rows.sortedTable(3);
  private static final Table COLD = Rows.table(4);

  private record Shape(SqlType type, IntFunction<@Nullable Datum> value) {}

  @Test
  void readsTheFirstVersion(@TempDir Path directory) throws IOException {
    for (Path file : Disk.local().list(SAMPLE)) {
      Files.copy(file, directory.resolve(file.getFileName()));
    }
    try (ShardStore shard = ShardStore.open(directory, 0, context(new ObjectStore()))) {
      for (Table table : List.of(LZ4, ZSTANDARD, ROW_MAJOR)) {
        try (TableRead read = shard.read(table.id(), Visibility.at(3, _ -> false), null)) {
          assertThat(Rows.rows(read.rowGroups(), COLUMNS)).isEqualTo(rows());
        }
      }
      assertThat(scan(shard, MIXED, 3)).containsExactlyInAnyOrderElementsOf(ids(0, 5));
      assertThat(scan(shard, MIXED, 5)).containsExactlyInAnyOrderElementsOf(ids(0, 12));
      assertThat(shard.tables()).extracting(TableInfo::tableId).containsExactly(1L, 2L, 3L, 4L, 6L);
      assertThat(shard.tables().get(3).parts().getFirst().cold().location()).isEqualTo("object-2");
      assertThat(shard.statistics(COLD.id()).columns().get(1).max()).isEqualTo(Datum.of(8));
      assertThat(shard.inDoubt()).containsExactly("in doubt");
      assertThat(shard.highestTimestamp()).isEqualTo(7);
    }
  }

  /// Writes a sample, with every kind of log record, to the directory that is given.
  public static void main(String[] arguments) {
    var objects = new ObjectStore();
    var thresholds = new Thresholds(1000, 1000, 100, 1 << 20, 1 << 20, 1 << 20);
    try (var shard = new Shard(Path.of(arguments[0]), 0, context(objects), thresholds)) {
      insert(shard, LZ4, Batch.ofRows(LZ4.types(), rows()), 1);
      insert(shard, ZSTANDARD, Batch.ofRows(LZ4.types(), rows()), 2);
      Rows.write(shard, "t3", ROW_MAJOR, Batch.ofRows(LZ4.types(), rows()));
      insert(shard, MIXED, 0, 5, 3);
      insert(shard, MIXED, 5, 10, 4);
      shard.advanceFloor(3);
      shard.rewrite(MIXED, new Cancellation()).close();
      insert(shard, MIXED, 10, 12, 5);
      insert(shard, COLD, 0, 9, 6);
      objects.demote(shard, COLD);
      objects.demote(shard, COLD);
      objects.collect(shard);
      insert(shard, Rows.table(5), 0, 1, 7);
      shard.dropTable(5);
      for (String transaction : List.of("aborted", "in doubt")) {
        Rows.write(shard, transaction, MIXED, Rows.batch(ids(20, 21)));
        shard.prepare(transaction);
      }
      shard.abort("aborted");
    }
  }

  private static StorageContext context(ObjectStore objects) {
    return new StorageContext(Disk.local(), new BlockCache(1 << 20), objects);
  }

  private static List<List<@Nullable Datum>> rows() {
    return IntStream.range(0, ROW_COUNT)
        .mapToObj(
            row -> SHAPES.stream().<@Nullable Datum>map(shape -> shape.value().apply(row)).toList())
        .toList();
  }

  private static long scatter(long value) {
    long product = (value + 1) * 0x9E3779B97F4A7C15L;
    return (product ^ (product >>> 29)) * 0xBF58476D1CE4E5B9L;
  }
}
