package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;

class RewriteTest extends ShardFixture {
  @Test
  void singleRowInsertsEndUpInFewPartsAndAShortLog() throws IOException {
    thresholds = new Thresholds(1000, 1000, 16, 1 << 20, 1 << 20, 20_000);
    reopen();
    for (long id = 0; id < 1000; id++) {
      insert(shard, TABLE, id, id + 1, id + 1);
      shard.maintenance().catchUp(Rows.NEVER);
    }

    assertThat(info().stashRows()).isLessThan(16);
    assertThat(info().parts()).hasSizeLessThan(10).hasSameSizeAs(partFiles());
    assertThat(disk.size(DIRECTORY.resolve("log"))).isLessThan(40_000);
    crash();
    for (long snapshot : List.of(0L, 1L, 255L, 256L, 777L, 999L, 1000L)) {
      assertThat(scan(shard, TABLE, snapshot)).isEqualTo(ids(0, snapshot));
    }
  }

  @Test
  void aFullStashSlowsWritesButRefusesNone() {
    thresholds = new Thresholds(1000, 1000, 1000, 1 << 20, 1000, 1 << 20);
    reopen();
    for (long id = 0; id < 50; id++) {
      insert(shard, Rows.table(id % 5), id, id + 1, id + 1);
    }
    assertThat(stashBytes()).isBetween(1000L, 1500L);

    shard.maintenance().catchUp(Rows.NEVER);

    assertThat(stashBytes()).isLessThanOrEqualTo(500);
    assertThat(shard.tables()).hasSize(5).allMatch(table -> table.rowCount() == 10);
  }

  @Test
  void aSnapshotBelowTheFloorFailsRatherThanSeeLaterRows() {
    for (long id = 0; id < 10; id++) {
      insert(shard, TABLE, id, id + 1, id + 1);
    }
    shard.advanceFloor(5);
    shard.rewrite(TABLE, new Cancellation()).close();
    reopen();
    insert(shard, TABLE, 10, 11, 11);
    shard.rewrite(TABLE, new Cancellation()).close();

    assertThat(scan(shard, TABLE, 5)).isEqualTo(ids(0, 5));
    assertThat(scan(shard, TABLE, 6)).isEqualTo(ids(0, 6));
    assertFails(SqlState.SNAPSHOT_TOO_OLD, () -> scan(shard, TABLE, 4));
  }

  @Test
  void aColdPartKeepsBoundsAndTimestampsButNoValues() {
    insert(shard, TABLE, 0, 4 * MANY, 1);
    insert(shard, TABLE, 4 * MANY, 4 * MANY + 5, 2);
    objects.demote(shard, TABLE);
    crash();

    assertThat(info().localBytes()).isZero();
    assertThat(info().parts())
        .singleElement()
        .satisfies(part -> assertThat(part.cold().descriptor()).containsExactly(1, 2, 3));
    assertThat(disk.bytes(partFiles().getFirst()).length).isLessThan(4000);
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(1, _ -> false), null)) {
      assertThat(read.rowGroups().get(1).bounds(Rows.ID).min())
          .isEqualTo(Datum.of(RowGroup.MAX_ROWS));
      assertThat(objects.fetches).hasValue(0);
      assertThat(scan(read.rowGroups())).isEqualTo(ids(0, 4 * MANY));
      assertThat(scan(read.rowGroups())).hasSize(4 * MANY);
      assertThat(objects.fetches).hasValue(read.rowGroups().size());
    }

    objects.promote(shard, TABLE);

    assertThat(info().coldBytes()).isZero();
    assertThat(scan(shard, TABLE, 1)).isEqualTo(ids(0, 4 * MANY));
    assertThat(scan(shard, TABLE, 2)).isEqualTo(ids(0, 4 * MANY + 5));
  }

  @Test
  void anObjectIsCollectedOnlyWhenNothingUsesIt() {
    insert(shard, TABLE, 0, 5, 1);
    try (TableRewrite rewrite = shard.rewrite(TABLE, new Cancellation())) {
      assertFails(
          SqlState.IO_ERROR,
          () ->
              objects.demote(
                  rewrite,
                  () -> {
                    throw SqlError.of(SqlState.IO_ERROR, "no reply");
                  }));
      objects.demote(rewrite, () -> objects.collect(shard));
      assertThat(objects.locations()).containsExactly("object-2");
    }
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(1, _ -> false), null)) {
      shard.dropTable(TABLE.id());
      objects.collect(shard);
      assertThat(objects.locations()).containsExactly("object-2");
      assertThat(scan(read.rowGroups())).isEqualTo(ids(0, 5));
    }

    assertFails(
        SqlState.IO_ERROR,
        () ->
            shard.collectColdObjects(
                _ -> {
                  throw SqlError.of(SqlState.IO_ERROR, "unreachable");
                }));
    crash();
    objects.collect(shard);

    assertThat(objects.locations()).isEmpty();
    var offered = new ArrayList<String>();
    shard.collectColdObjects(offered::add);
    assertThat(offered).isEmpty();
  }

  @Test
  void aMoveFailsIfItsTableIsDropped() {
    insert(shard, TABLE, 0, 5, 1);
    try (TableRewrite rewrite = shard.rewrite(TABLE, new Cancellation())) {
      shard.dropTable(TABLE.id());
      assertFails(SqlState.UNDEFINED_TABLE, () -> objects.demote(rewrite, () -> {}));
    }
    objects.collect(shard);

    assertThat(shard.tables()).isEmpty();
    assertThat(partFiles()).isEmpty();
    assertThat(objects.locations()).isEmpty();
  }

  @Test
  void aCancelledPromotionChangesNothing() {
    insert(shard, TABLE, 0, 5, 1);
    objects.demote(shard, TABLE);
    var cancellation = new Cancellation();
    cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "cancelled"));
    try (TableRewrite rewrite = shard.rewrite(TABLE, cancellation)) {
      assertFails(SqlState.QUERY_CANCELED, () -> rewrite.promote(rewrite.parts().getFirst()));
    }

    assertThat(info().coldBytes()).isPositive();
    assertThat(scan(shard, TABLE, 1)).isEqualTo(ids(0, 5));
  }

  private long stashBytes() {
    return shard.tables().stream().mapToLong(TableInfo::stashBytes).sum();
  }
}
