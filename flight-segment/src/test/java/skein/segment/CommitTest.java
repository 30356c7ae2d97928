package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.store.Entry;
import skein.cluster.store.Eventually;
import skein.cluster.store.FlakyStore.Fault;
import skein.cluster.store.Query;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.Request;
import skein.segment.dispatch.Transaction;
import skein.storage.ShardStore;
import skein.storage.StorageContext;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;

class CommitTest extends WarehouseTest {
  private Table table;

  @BeforeEach
  void createTable() {
    table = warehouse.createTable();
  }

  /// Keeps requests of a type from reaching segment 0.
  private static void lose(Class<?> type) {
    warehouse.interceptor =
        (segment, request) -> {
          if (segment == 0 && type.isInstance(request)) {
            throw SqlError.of(SqlState.CONNECTION_FAILURE, "lost");
          }
        };
  }

  private static void restartSegment() {
    warehouse.stop(0);
    warehouse.start(0);
  }

  private static List<Entry> commitRecords() {
    warehouse.node.tidy();
    return warehouse.cluster.store().read(List.of(Query.keys("/skein/commits/"))).all(0);
  }

  private long loggedRows() {
    return warehouse.stored(table).stream().mapToLong(held -> held.table().rowCount()).sum();
  }

  /// Stops segment 0 to look into its first shard, and starts it again.
  private static List<String> inDoubtOnDisk() {
    warehouse.stop(0);
    var context = new StorageContext(Disk.local(), new BlockCache(0), _ -> null);
    try (var shard =
        ShardStore.open(warehouse.options(0).dataDirectory().resolve("shard-0"), 0, context)) {
      return shard.inDoubt();
    } finally {
      warehouse.start(0);
    }
  }

  @Test
  void rowsShowAtTheCommitAndOnlyToLaterSnapshots() {
    try (Snapshot snapshot = warehouse.node.snapshot();
        Transaction transaction = warehouse.dispatcher.begin()) {
      warehouse.insert(transaction, snapshot, table, 1, 50);
      warehouse.insert(transaction, snapshot, table, 51, 100);
      assertThat(warehouse.keys(table)).isEmpty();

      transaction.commit();

      assertThat(transaction.writtenRows()).containsOnlyKeys(table.id());
      assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
      assertThat(warehouse.rows(Plans.everywhere(Plans.scan(table)), snapshot)).isEmpty();
    }
    Eventually.holds(() -> assertThat(commitRecords()).isEmpty());
  }

  @Test
  void oneRowInvolvesOneSegment() {
    var prepares = new AtomicInteger();
    warehouse.interceptor =
        (_, request) -> prepares.addAndGet(request instanceof Request.Prepare ? 1 : 0);
    warehouse.insert(table, 1, 1);
    assertThat(prepares).hasValue(1);
  }

  @Test
  void aTableIsCreatedAndFilledInOneCommit() {
    Table fresh = warehouse.newTable(new Distribution.Randomly(), null, null);
    try (Snapshot snapshot = warehouse.node.snapshot();
        Transaction transaction = warehouse.dispatcher.begin()) {
      warehouse.insert(transaction, snapshot, fresh, 1, 100);
      warehouse.collect();
      transaction.commit(_ -> CatalogEdit.NONE.putting(List.of(), List.of(fresh), List.of()));
    }
    warehouse.collect();
    assertThat(warehouse.keys(fresh)).isEqualTo(range(1, 100));
  }

  @Test
  void oneFailedPrepareRollsAllSegmentsBack() {
    lose(Request.Prepare.class);
    assertThatThrownBy(() -> warehouse.insert(table, 1, 100)).hasMessageStartingWith("[08006]");
    assertThat(warehouse.keys(table)).isEmpty();
    assertThat(loggedRows()).isZero();
  }

  @Test
  void aSegmentThatMissedTheOutcomeShowsTheRowsAndIsToldAgain() {
    lose(Request.Commit.class);
    try (Snapshot before = warehouse.node.snapshot()) {
      warehouse.insert(table, 1, 100);
      assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
      assertThat(warehouse.rows(Plans.everywhere(Plans.scan(table)), before)).isEmpty();
    }
    assertThat(commitRecords()).isNotEmpty();

    restartSegment();
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
    warehouse.interceptor = (_, _) -> {};
    Eventually.holds(() -> assertThat(commitRecords()).isEmpty());
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
  }

  @Test
  void aRestartBeforeThePrepareFailsTheCommit() {
    try (Snapshot snapshot = warehouse.node.snapshot();
        Transaction transaction = warehouse.dispatcher.begin()) {
      warehouse.insert(transaction, snapshot, table, 1, 100);
      restartSegment();
      assertThatThrownBy(transaction::commit).hasMessageStartingWith("[40001]");
      assertThatThrownBy(() -> warehouse.rows(Plans.everywhere(Plans.scan(table)), snapshot))
          .hasMessageStartingWith("[40001] segment 0 has restarted");
    }
    assertThat(warehouse.keys(table)).isEmpty();
  }

  @Test
  void aRestartBetweenPrepareAndCommitCannotCommitHalf() {
    var restarted = new AtomicBoolean();
    try (Snapshot snapshot = warehouse.node.snapshot();
        Transaction transaction = warehouse.dispatcher.begin()) {
      warehouse.insert(transaction, snapshot, table, 1, 100);
      assertThatThrownBy(
              () ->
                  transaction.commit(
                      _ -> {
                        if (!restarted.getAndSet(true)) {
                          assertThat(inDoubtOnDisk()).hasSize(1);
                        }
                        return CatalogEdit.NONE;
                      }))
          .hasMessageContaining("segment 0 restarted");
      assertThat(inDoubtOnDisk()).isEmpty();
    }
    assertThat(warehouse.keys(table)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY"})
  void segmentsSettleTheTransactionOfACoordinatorThatDiedCommitting(Fault fault) {
    warehouse.coordinatorStore.onNextCommit(fault, warehouse.coordinatorStore::expireLease);
    assertThatThrownBy(() -> warehouse.insert(table, 1, 100)).hasMessageStartingWith("[08007]");

    List<Long> expected = fault == Fault.LOSE_REPLY ? range(1, 100) : List.of();
    assertThat(warehouse.keys(table)).isEqualTo(expected);
    Eventually.holds(
        () -> {
          assertThat(loggedRows()).isEqualTo(expected.size());
          assertThat(commitRecords()).isEmpty();
        });
    assertThat(inDoubtOnDisk()).isEmpty();
    assertThat(warehouse.keys(table)).isEqualTo(expected);
  }

  @Test
  void readersNeverSeePartOfAConcurrentCommit() throws Exception {
    Callable<Boolean> writeAndAudit =
        () -> {
          for (int round = 1; round <= 8; round++) {
            warehouse.insert(table, 1, 20);
            List<Long> keys = warehouse.keys(table);
            assertThat(keys.size()).isGreaterThanOrEqualTo(20 * round);
            assertThat(range(1, 20))
                .allMatch(key -> Collections.frequency(keys, key) * 20 == keys.size());
          }
          return true;
        };
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(6, writeAndAudit))) {
        assertThat(done.get()).isTrue();
      }
    }
    assertThat(warehouse.keys(table)).hasSize(6 * 8 * 20);
  }
}
