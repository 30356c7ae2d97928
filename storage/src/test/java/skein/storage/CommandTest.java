package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.batch;
import static skein.storage.Rows.ids;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode.Claim;

class CommandTest extends WritersFixture {
  @Test
  void manySmallCommandsShareFewPartsAndRollBackToAnyOfThem() {
    thresholds = new Thresholds(1000, 4000, 1000, 1 << 20, 1 << 20, 1 << 20);
    reopen();
    ShardTransaction transaction = shard.begin("t");
    for (int command = 0; command < 500; command++) {
      Rows.write(transaction, command, KEYED, batch(List.of((long) command)));
    }
    assertThat(partFiles()).hasSizeBetween(2, 10);
    for (int command : List.of(499, 470, 333, 332, 100, 7)) {
      assertThat(readIn("t", command)).isEqualTo(ids(0, command));
      transaction.rollbackTo(command);
      assertThat(readIn("t", 1000)).isEqualTo(ids(0, command));
    }
    assertThat(partFiles()).isEmpty();
    Rows.write(transaction, 7, KEYED, batch(ids(7, 9)));
    commit("t", 1);
    crash();
    assertThat(readAt(1)).isEqualTo(ids(0, 9));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, MANY})
  void aCommandSeesEarlierOnesButNotItselfAndOthersSeeNone(int count) {
    ShardTransaction transaction = shard.begin("t");
    Rows.write(transaction, 0, KEYED, batch(ids(0, count)));
    Map<Long, Long> own = Rows.rowIds(shard, KEYED, new Visibility(0, "t", 1, _ -> false));
    claim("t", 1, Claim.Mode.DELETE, List.of(own.get(0L)), Rows.NO_WAITS);
    Rows.write(transaction, 1, KEYED, batch(List.of((long) count)));
    assertThat(readIn("t", 0)).isEmpty();
    assertThat(readIn("t", 1)).isEqualTo(ids(0, count));
    assertThat(readIn("t", 2)).isEqualTo(ids(1, count + 1));
    assertThat(readIn("other", 2)).isEmpty();
    commit("t", 5);
    crash();
    assertThat(readAt(4)).isEmpty();
    assertThat(readAt(5)).isEqualTo(ids(1, count + 1));
  }

  @Test
  void aReadOutlivesTheRollbackOfItsRows() {
    Rows.write(shard, "t", KEYED, batch(ids(0, MANY)));
    try (TableRead read = shard.read(KEYED.id(), new Visibility(0, "t", 1, _ -> false), null)) {
      shard.begin("t").rollbackTo(0);
      assertThat(Rows.scan(read.rowGroups())).hasSize(MANY);
    }
    assertThat(files()).containsExactly("log");
  }

  @Test
  void aFailedCommandIsUndoneAndTheTransactionGoesOn() {
    ShardTransaction transaction = shard.begin("t");
    Rows.write(transaction, 0, KEYED, batch(ids(0, 3)));
    Insertion.Writer running = transaction.insert(KEYED, 1).writer(Rows.memory());
    running.write(batch(ids(10, 20)));
    disk.setFull(true);
    assertFails(SqlState.DISK_FULL, () -> Rows.write(transaction, 1, KEYED, batch(ids(20, MANY))));
    disk.setFull(false);
    transaction.rollbackTo(1);
    assertFails(SqlState.SERIALIZATION_FAILURE, running::finish);
    commit("t", 1);
    assertThat(readAt(1)).isEqualTo(ids(0, 3));
    assertThat(files()).containsExactly("log");
  }
}
