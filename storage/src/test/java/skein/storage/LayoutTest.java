package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Row-major parts and declared encodings.
class LayoutTest extends ShardFixture {
  private static final Table ROW_MAJOR =
      Rows.keyedTable(1).edit().orientation(Table.Orientation.ROW).build();

  @Test
  void aRowTableKeepsItsRowsThroughFlushesMergesAndTiers() {
    insert(shard, ROW_MAJOR, 0, MANY, 1);
    insert(shard, ROW_MAJOR, MANY, MANY + 5, 2);
    settle();
    reopen();
    assertThat(scan(shard, ROW_MAJOR, LATEST)).isEqualTo(ids(0, MANY + 5));
    assertThat(lookUp(0, 1500, 1501, 39_999, MANY + 4))
        .containsExactly(0L, 1500L, 1501L, 39_999L, MANY + 4L);

    objects.demote(shard, ROW_MAJOR);

    assertThat(scan(shard, ROW_MAJOR, LATEST)).isEqualTo(ids(0, MANY + 5));
    assertThat(lookUp(7, 33_000)).containsExactly(7L, 33_000L);
  }

  @Test
  void aLookupInARowTableReadsOnlyItsPage() {
    insert(shard, ROW_MAJOR, 0, MANY, 1);
    disk.bytes(partFiles().getFirst())[10] ^= 1;
    reopen();

    assertThat(lookUp(20_000)).containsExactly(20_000L);
    assertThat(cache.sizeBytes()).isZero();
    assertFails(SqlState.DATA_CORRUPTED, () -> lookUp(0));
    assertFails(SqlState.DATA_CORRUPTED, () -> scan(shard, ROW_MAJOR, LATEST));
  }

  @Test
  void aColumnIsStoredAsItsChainSays() {
    Column plain =
        new Column(
            Rows.ID.id(),
            "id",
            SqlType.BIGINT,
            true,
            null,
            null,
            null,
            List.of(ColumnEncoding.NONE));
    Table declared = Rows.table(2, List.of(plain, Rows.NAME), List.of(), Compression.LOW);
    insert(shard, TABLE, 0, MANY, 1);
    insert(shard, declared, 0, MANY, 2);

    List<Integer> sizes =
        partFiles().stream().map(file -> disk.bytes(file).length).sorted().toList();

    assertThat(sizes.getLast() - sizes.getFirst()).isCloseTo(Long.BYTES * MANY, within(500));
    assertThat(scan(shard, declared, LATEST)).isEqualTo(ids(0, MANY));
  }

  private List<Long> lookUp(long... keys) {
    List<IndexSearch.Range> ranges =
        LongStream.of(keys)
            .mapToObj(key -> IndexSearch.Range.equalTo(List.of(Datum.of(key))))
            .toList();
    var search = new IndexSearch.Lookup(Rows.BY_ID, ranges);
    try (TableRead read = shard.read(ROW_MAJOR.id(), Visibility.at(LATEST, _ -> false), search)) {
      return scan(read.rowGroups()).stream().sorted().toList();
    }
  }
}
