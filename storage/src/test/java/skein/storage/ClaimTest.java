package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.RowClaim.Outcome.REPEATED;
import static skein.storage.RowClaim.Outcome.SKIPPED;
import static skein.storage.RowClaim.Outcome.WON;
import static skein.storage.Rows.NO_WAITS;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.PlanNode.Claim.Mode;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

class ClaimTest extends WritersFixture {
  private List<Long> rows;

  @BeforeEach
  void insertRows() {
    insert(shard, KEYED, 0, 3, 1);
    rows = rowIds(KEYED, ids(0, 3));
  }

  @ParameterizedTest
  @EnumSource
  void onlySharedLocksGoTogether(Mode held) {
    claim("holder", 0, held, rows.subList(1, 2), NO_WAITS);
    for (Mode wanted : Mode.values()) {
      var claim = new RowClaim(KEYED, 0, wanted, Claim.Waiting.SKIP_LOCKED, NO_WAITS);
      assertThat(Rows.claim(shard.begin("t" + wanted), claim, rows))
          .containsExactly(WON, held == Mode.SHARE && wanted == Mode.SHARE ? WON : SKIPPED, WON);
      shard.abort("t" + wanted);
    }
    assertThat(shard.heldRows()).containsExactly(new HeldRows("holder", KEYED.id(), held, 1));
    var nowait =
        new RowClaim(KEYED, 0, Mode.DELETE, Claim.Waiting.NOWAIT, wait -> wait.over().join());
    assertFails(SqlState.LOCK_NOT_AVAILABLE, () -> Rows.claim(shard.begin("t"), nowait, rows));
  }

  @Test
  void aRowIsDeletedOnceButMayBeLockedOften() {
    List<Long> twice = List.of(rows.getFirst(), rows.getFirst());
    assertThat(claim("t", 0, Mode.SHARE, twice, NO_WAITS)).containsExactly(WON, WON);
    assertThat(claim("t", 1, Mode.SHARE, twice, NO_WAITS)).containsExactly(WON, WON);
    assertThat(claim("t", 2, Mode.DELETE, twice, NO_WAITS)).containsExactly(WON, REPEATED);
    assertThat(claim("t", 2, Mode.DELETE, rows, NO_WAITS)).containsExactly(REPEATED, WON, WON);
    shard.begin("t").rollbackTo(1);
    assertThat(shard.heldRows()).containsExactly(new HeldRows("t", KEYED.id(), Mode.SHARE, 1));
  }

  @Test
  void aWaiterConflictsWithADeleteThatCommits() {
    delete("first", 0, ids(2, 3));
    Blocked second = blocked(waiter -> claim("second", 0, Mode.DELETE, rows, waiter));
    assertThat(second.lockWait())
        .extracting(LockWait::waiter, LockWait::holder)
        .containsExactly("second", "first");
    commit("first", 2);
    second.fails(SqlState.WRITE_CONFLICT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"abort", "rollback", "commit of a lock"})
  void aWaiterGoesOnIfTheRowStays(String end) {
    claim("first", 0, end.startsWith("commit") ? Mode.EXCLUSIVE : Mode.DELETE, rows, NO_WAITS);
    Blocked second = blocked(waiter -> claim("second", 0, Mode.DELETE, rows, waiter));
    switch (end) {
      case "abort" -> shard.abort("first");
      case "rollback" -> shard.begin("first").rollbackTo(0);
      default -> commit("first", 2);
    }
    second.succeeds();
    commit("second", 3);
    assertThat(readAt(2)).hasSize(3);
    assertThat(readAt(3)).isEmpty();
  }

  @Test
  void aWaiterFailsWhenItIsUndoneItself() {
    delete("first", 0, ids(0, 1));
    Blocked aborted = blocked(waiter -> claim("aborted", 0, Mode.DELETE, rows, waiter));
    Blocked undone = blocked(waiter -> claim("undone", 0, Mode.DELETE, rows, waiter));
    shard.abort("aborted");
    shard.begin("undone").rollbackTo(0);
    aborted.fails(SqlState.SERIALIZATION_FAILURE);
    undone.fails(SqlState.SERIALIZATION_FAILURE);
    assertThat(shard.heldRows()).extracting(HeldRows::transaction).containsExactly("first");
  }

  @Test
  void locksAndDeletesFollowRowsThroughRewritesAndRestarts() {
    delete("first", 0, ids(1, 2));
    shard.cluster(KEYED, List.of(Rows.NAME.id()), new Cancellation());
    objects.demote(shard, KEYED);
    shard.prepare("first");
    crash();
    assertFails(SqlState.LOCK_NOT_AVAILABLE, () -> claim("second", 0, Mode.SHARE, rows, NO_WAITS));
    assertThat(read(Visibility.at(2, "first"::equals), null)).containsExactly(0L, 2L);
    shard.commit("first", 2);
    objects.promote(shard, KEYED);
    assertThat(readAt(1)).containsExactly(0L, 1L, 2L);
    assertThat(readAt(2)).containsExactly(0L, 2L);
    assertFails(SqlState.WRITE_CONFLICT, () -> claim("second", 0, Mode.SHARE, rows, NO_WAITS));
  }

  @Test
  void aTransactionThatOnlyLocksLogsNothing() {
    int syncs = disk.syncCount();
    claim("t", 0, Mode.EXCLUSIVE, rows, NO_WAITS);
    shard.prepare("t");
    assertThat(shard.heldRows()).hasSize(1);
    shard.commit("t", 2);
    shard.sync();
    assertThat(shard.heldRows()).isEmpty();
    assertThat(disk.syncCount()).isEqualTo(syncs);
  }

  @Test
  void aCopyKeepsTheRowIdsOfItsPrimary() {
    long first = shard.reserveRowIds(1) + 1000;
    var columns = new ArrayList<>(Rows.batch(List.of(8L, 7L)).columns());
    columns.add(FixedVector.of(first + 5, first));
    Rows.start(shard.begin("t"), 0, KEYED, new Batch(2, columns)).completeCopy();
    commit("t", 2);
    crash();
    assertThat(rowIds(KEYED, List.of(8L, 7L))).containsExactly(first + 5, first);
    assertThat(shard.reserveRowIds(1)).isGreaterThan(first + 5);
  }
}
