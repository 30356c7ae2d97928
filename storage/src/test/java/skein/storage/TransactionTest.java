package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.batch;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlState;
import skein.engine.memory.MemoryBudget;

class TransactionTest extends ShardFixture {
  @ParameterizedTest
  @ValueSource(ints = {3, MANY})
  void rowsShowFromTheirCommitOn(int count) {
    Rows.write(shard, "t", TABLE, batch(ids(0, count)));
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(LATEST, _ -> true), null)) {
      assertThat(read.rowGroups()).isEmpty();
    }
    shard.prepare("t");
    crash();

    assertThat(shard.inDoubt()).containsExactly("t");
    assertThat(scan(shard, TABLE, LATEST)).isEmpty();
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(10, "t"::equals), null)) {
      assertThat(scan(read.rowGroups())).isEqualTo(ids(0, count));
    }
    shard.commit("t", 10);
    crash();

    assertThat(scan(shard, TABLE, 9)).isEmpty();
    assertThat(scan(shard, TABLE, 10)).isEqualTo(ids(0, count));
    assertThat(shard.highestTimestamp()).isEqualTo(10);
    assertThat(partFiles()).hasSize(count == MANY ? 1 : 0);
  }

  @Test
  void eachStepMayBeRepeated() {
    Rows.write(shard, "t", TABLE, batch(ids(0, 3)));
    shard.begin("t");
    shard.prepare("t");
    shard.begin("t");
    shard.prepare("t");
    assertFails(SqlState.SERIALIZATION_FAILURE, () -> shard.begin("t").insert(TABLE, 1));
    shard.commit("t", 5);
    shard.commit("t", 5);
    shard.abort("t");

    assertThat(scan(shard, TABLE, LATEST)).isEqualTo(ids(0, 3));
  }

  @Test
  void aRestartForgetsWhatWasNotPrepared() {
    Rows.write(shard, "t", TABLE, batch(ids(0, MANY)));
    crash();

    assertFails(SqlState.SERIALIZATION_FAILURE, () -> shard.prepare("t"));
    assertThat(partFiles()).isEmpty();
  }

  @Test
  void abortFailsRunningWritersAndFreesAll() {
    var budget = new MemoryBudget(1 << 30);
    Insertion.Writer writer = shard.begin("t").insert(TABLE, 0).writer(budget.openAccount());
    writer.write(batch(ids(0, MANY)));
    assertThat(budget.usedBytes()).isPositive();

    shard.abort("t");

    assertThat(partFiles()).isEmpty();
    assertFails(SqlState.SERIALIZATION_FAILURE, writer::finish);
    assertThat(budget.usedBytes()).isZero();
  }

  @Test
  void refusesToPrepareOrCommitTooEarly() {
    shard.begin("t").insert(TABLE, 0).writer(Rows.memory()).write(batch(ids(0, 3)));

    assertFails(SqlState.INTERNAL_ERROR, () -> shard.commit("t", 5));
    assertFails(SqlState.INTERNAL_ERROR, () -> shard.prepare("t"));
    assertThat(shard.inDoubt()).isEmpty();
  }

  @Test
  void aFullDiskFailsOnlyTheLoad() {
    insert(shard, TABLE, 0, 3, 1);
    disk.setFull(true);
    assertFails(SqlState.DISK_FULL, () -> Rows.write(shard, "t", TABLE, batch(ids(3, MANY))));
    disk.setFull(false);

    assertFails(SqlState.DISK_FULL, () -> shard.prepare("t"));
    shard.abort("t");
    assertThat(partFiles()).isEmpty();
    insert(shard, TABLE, 3, 6, 2);
    assertThat(scan(shard, TABLE, LATEST)).isEqualTo(ids(0, 6));
  }

  @Test
  void aFailedFsyncStopsTheShardUntilItIsOpenedAgain() {
    insert(shard, TABLE, 0, 3, 1);
    Rows.write(shard, "t", TABLE, batch(ids(3, 6)));
    disk.failAt(2, FaultyDisk.Fault.ERROR);

    assertFails(SqlState.IO_ERROR, () -> shard.prepare("t"));

    assertThat(shard.failure()).hasMessageContaining("could not fsync");
    assertFails(SqlState.IO_ERROR, () -> shard.prepare("t"));
    assertFails(SqlState.IO_ERROR, () -> shard.commit("t", 2));
    assertFails(SqlState.IO_ERROR, () -> scan(shard, TABLE, LATEST));
    reopen();
    assertThat(scan(shard, TABLE, LATEST)).isEqualTo(ids(0, 3));
  }

  @Test
  void waitingTransactionsShareOneFsyncAndReadersDoNotWait() throws InterruptedException {
    int count = 20;
    var gate = new CountDownLatch(1);
    disk.beforeSync = () -> Uninterruptibles.awaitUninterruptibly(gate);
    int before = disk.syncCount();
    var threads = new ArrayList<Thread>();
    for (long id = 0; id < count; id++) {
      String name = "t" + id;
      Rows.write(shard, name, TABLE, batch(List.of(id)));
      threads.add(Thread.ofPlatform().start(() -> shard.prepare(name)));
    }
    while (shard.inDoubt().size() < count) {
      Thread.sleep(1);
    }
    assertThat(scan(shard, TABLE, LATEST)).isEmpty();
    assertThat(threads).allMatch(Thread::isAlive);

    gate.countDown();
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(disk.syncCount() - before).isBetween(1, 2);
    crash();
    assertThat(shard.inDoubt()).hasSize(count);
  }

  @Test
  void aReadKeepsTheFilesOfADroppedTable() {
    insert(shard, TABLE, 0, MANY, 7);
    try (TableRead read = shard.read(TABLE.id(), Visibility.at(LATEST, _ -> false), null)) {
      shard.dropTable(TABLE.id());
      assertThat(shard.tables()).isEmpty();
      assertThat(scan(read.rowGroups())).isEqualTo(ids(0, MANY));
      assertThat(cache.sizeBytes()).isPositive();
    }

    assertThat(partFiles()).isEmpty();
    assertThat(cache.sizeBytes()).isZero();
    reopen();
    reopen();
    assertThat(shard.highestTimestamp()).isEqualTo(7);
  }
}
