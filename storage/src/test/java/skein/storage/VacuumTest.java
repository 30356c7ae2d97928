package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;

import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode.Claim;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

class VacuumTest extends WritersFixture {
  private static final Column ADDED =
      new Column(3, "added", SqlType.TEXT, false, null).withEarlierValue(Datum.of("earlier"));

  @Test
  void deletedRowsStayUntilNoSnapshotSeesThem() {
    insert(shard, KEYED, 0, MANY, 1);
    deleteAt(2, ids(0, 10));
    deleteAt(3, ids(10, 30));
    shard.advanceFloor(2);
    vacuum();
    assertThat(storedRows()).isEqualTo(MANY - 10);
    crash();
    assertThat(readAt(2)).isEqualTo(ids(10, MANY));
    assertThat(readAt(3)).isEqualTo(ids(30, MANY));
    assertFails(SqlState.SNAPSHOT_TOO_OLD, () -> readAt(1));
    shard.advanceFloor(3);
    try (TableRead open = shard.read(KEYED.id(), Visibility.at(3, _ -> false), null)) {
      vacuum();
      assertThat(Rows.scan(open.rowGroups())).isEqualTo(ids(30, MANY));
    }
    assertThat(storedRows()).isEqualTo(MANY - 30);
    assertThat(info().deletedRows()).isZero();
  }

  @Test
  void aBusyTableIsVacuumedAtAFifthAndAQuietOneAtOnce() {
    insert(shard, KEYED, 0, MANY, 1);
    deleteAndTend(2, ids(0, MANY / 10));
    assertThat(storedRows()).isEqualTo(MANY);
    deleteAndTend(3, ids(MANY / 10, MANY / 5));
    assertThat(storedRows()).isEqualTo(MANY - MANY / 5);
    deleteAndTend(4, ids(MANY / 5, MANY / 4));
    settle();
    assertThat(storedRows()).isEqualTo(MANY - MANY / 4);
    deleteAndTend(5, ids(MANY / 4, MANY));
    assertThat(shard.tables()).isEmpty();
    assertThat(files()).containsExactly("log");
  }

  @Test
  void theOldVersionsOfAHotKeyDoNotPileUp() {
    insert(shard, KEYED, 0, 1, 1);
    for (long timestamp = 2; timestamp < 3000; timestamp += 2) {
      deleteAt(timestamp, ids(0, 1));
      insert(shard, KEYED, 0, 1, timestamp + 1);
      if (timestamp % 100 == 0) {
        shard.advanceFloor(timestamp);
        shard.maintenance().catchUp(Rows.NEVER);
      }
    }
    assertThat(storedRows()).isLessThan(1000);
    assertThat(readAt(LATEST)).containsExactly(0L);
  }

  @Test
  void aDeleteThatArrivesAfterTheFloorPassedItIsVacuumed() {
    insert(shard, KEYED, 0, MANY, 1);
    deleteAndTend(2, ids(0, 1));
    vacuum();
    deleteAt(3, ids(1, 2));
    delete("late", 0, ids(2, 3));
    shard.prepare("late");
    shard.advanceFloor(4);
    vacuum();
    vacuum();
    shard.commit("late", 4);
    vacuum();
    assertThat(storedRows()).isEqualTo(MANY - 3);
  }

  @Test
  void smallWritesSettleIntoFullGroupsWithoutDeletes() {
    for (long from = 0; from < 3 * MANY; from += 100) {
      insert(shard, KEYED, from, from + 100, from + 1);
      shard.maintenance().catchUp(Rows.NEVER);
    }
    deleteAndTend(3 * MANY, LongStream.range(0, 3 * MANY / 10).map(id -> 10 * id).boxed().toList());
    settle();
    try (TableRead read = shard.read(KEYED.id(), Visibility.at(LATEST, _ -> false), null)) {
      assertThat(read.rowGroups())
          .hasSize(4)
          .allMatch(group -> group.liveRows() == null && group.bounds(Rows.ID) != null);
      assertThat(Rows.scan(read.rowGroups())).hasSize(27 * MANY / 10).isSorted();
    }
  }

  @Test
  void aColdPartIsDroppedUnreadOnceAllItsRowsAreDead() {
    insert(shard, KEYED, 0, 100, 1);
    objects.demote(shard, KEYED);
    List<Long> rest = rowIds(KEYED, ids(50, 100));
    deleteAndTend(2, ids(0, 50));
    assertThat(shard.wastefulParts(KEYED.id(), 0.5)).hasSize(1);
    assertThat(shard.wastefulParts(KEYED.id(), 0.6)).isEmpty();
    int fetches = objects.fetches.get();
    claim("t", 0, Claim.Mode.DELETE, rest, Rows.NO_WAITS);
    commit("t", 3);
    shard.advanceFloor(3);
    settle();
    objects.collect(shard);
    assertThat(objects.locations()).isEmpty();
    assertThat(objects.fetches).hasValue(fetches);
  }

  @Test
  void clusterSortsAcrossPartsAndKeepsRowIdsAndSnapshots() {
    int count = 1_100_000;
    Table table = Rows.table(1, List.of(Rows.ID), List.of(), Compression.LOW);
    long[] scattered = LongStream.range(0, count).map(row -> row * 7919 % count).toArray();
    insert(shard, table, new Batch(count, List.of(FixedVector.of(scattered))), 1);
    insert(shard, table, new Batch(1, List.of(FixedVector.of(-1))), 2);
    shard.cluster(table, List.of(Rows.ID.id()), new Cancellation());
    crash();
    assertThat(partFiles()).hasSize(1);
    try (TableRead read = shard.read(table.id(), Visibility.at(1, _ -> false), null)) {
      long expected = -1;
      for (RowGroup group : read.rowGroups()) {
        long[] ids = ((FixedVector) group.read(Rows.ID).toVector()).values();
        long[] rowIds = ((FixedVector) group.read(Column.ROW_ID).toVector()).values();
        for (int row = 0; row < group.rowCount(); row++, expected++) {
          if (ids[row] != expected || (expected >= 0 && scattered[(int) rowIds[row]] != expected)) {
            throw new AssertionError(
                "row " + rowIds[row] + " has " + ids[row] + ", not " + expected);
          }
        }
      }
      assertThat(expected).isEqualTo(count);
      assertThat(BitSet.valueOf(read.rowGroups().getFirst().liveRows()).nextSetBit(0)).isEqualTo(1);
    }
  }

  @Test
  void rewritesFillAddedColumnsAndKeepDroppedOnesWhileTheyCanBeNamed() {
    Table altered = TABLE.edit().columns(List.of(Rows.ID, ADDED)).build();
    insert(shard, TABLE, 1, 2, 1);
    insert(
        shard,
        altered,
        Batch.ofRows(altered.types(), List.of(List.of(Datum.of(2), Datum.of("new")))),
        2);
    shard.retain(List.of(TABLE, altered));
    objects.demote(shard, altered);
    objects.promote(shard, altered);
    shard.vacuum(altered, true, new Cancellation());
    assertThat(values(ADDED)).containsExactly(Datum.of("earlier"), Datum.of("new"));
    assertThat(values(Rows.NAME)).containsExactly(Rows.name(1), null);
    shard.retain(List.of(altered));
    shard.vacuum(altered, true, new Cancellation());
    assertThat(values(Rows.NAME)).containsOnlyNulls();
  }

  @Test
  void waitingForAnotherRewriteCanBeCancelled() {
    insert(shard, KEYED, 0, 3, 1);
    var cancellation = new Cancellation();
    try (TableRewrite _ = shard.rewrite(KEYED, new Cancellation())) {
      Thread.startVirtualThread(
          () -> cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "cancelled")));
      assertFails(SqlState.QUERY_CANCELED, () -> shard.vacuum(KEYED, false, cancellation));
    }
    vacuum();
  }

  private List<Datum> values(Column column) {
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(LATEST, _ -> false), null)) {
      return Rows.rows(read.rowGroups(), List.of(column)).stream().map(List::getFirst).toList();
    }
  }

  private void deleteAndTend(long timestamp, List<Long> ids) {
    deleteAt(timestamp, ids);
    shard.advanceFloor(timestamp);
    shard.maintenance().catchUp(Rows.NEVER);
  }

  private void vacuum() {
    shard.vacuum(KEYED, false, new Cancellation());
  }

  private long storedRows() {
    return info().rowCount() + info().deletedRows();
  }
}
