package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.TreeMultiset;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.Claim;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;
import skein.storage.rowid.RowIds;

/// Updates by key from several threads, beside audits, the background job and manual rewrites.
class TransferTest {
  private static final int ACCOUNTS = 30;
  private static final Column BALANCE = new Column(2, "balance", SqlType.BIGINT, true, null);
  private static final List<Column> COLUMNS = List.of(Rows.ID, BALANCE, Column.ROW_ID);
  private static final Table TABLE =
      Rows.table(1, COLUMNS.subList(0, 2), List.of(), Compression.LOW)
          .edit()
          .indexes(List.of(Rows.KEY))
          .build();

  private final ObjectStore objects = new ObjectStore();
  private final Map<String, Long> commits = new ConcurrentHashMap<>();
  private final AtomicLongArray expected = new AtomicLongArray(ACCOUNTS);
  private final AtomicLong names = new AtomicLong();

  // Guarded by this.
  private final TreeMultiset<Long> snapshots = TreeMultiset.create();
  private long clock = 1;

  private Shard shard;

  @Test
  void noUpdateIsLostAndEveryAuditBalances(@TempDir Path directory) throws Exception {
    var context = new StorageContext(Disk.local(), new BlockCache(1 << 20), objects);
    shard = new Shard(directory, 0, context, History.TINY);
    shard.maintenance().start();
    try (Shard _ = shard;
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Rows.insert(
          shard,
          TABLE,
          new Batch(
              ACCOUNTS,
              List.of(RowIds.consecutive(0, ACCOUNTS), FixedVector.of(new long[ACCOUNTS]))),
          1);
      List<Future<?>> tellers =
          IntStream.range(0, 4)
              .<Future<?>>mapToObj(seed -> threads.submit(() -> tell(new Random(seed))))
              .toList();
      BooleanSupplier isRunning = () -> !tellers.stream().allMatch(Future::isDone);
      Future<?> rewriter = threads.submit(() -> rewriteWhile(isRunning));
      while (isRunning.getAsBoolean()) {
        withSnapshot(
            snapshot ->
                assertThat(balances(snapshot))
                    .hasSize(ACCOUNTS)
                    .matches(all -> LongStream.of(all).sum() == 0));
      }
      rewriter.get();
      for (Future<?> teller : tellers) {
        teller.get();
      }
    }
    shard = new Shard(directory, 0, context, History.TINY);
    try (Shard _ = shard) {
      assertThat(balances(clock))
          .containsExactly(IntStream.range(0, ACCOUNTS).mapToLong(expected::get).toArray());
    }
  }

  private void tell(Random random) {
    for (int transfers = 0; transfers < 200; transfers++) {
      // Rows are taken in order, so that there is no deadlock.
      int from = random.nextInt(ACCOUNTS - 1);
      int to = random.nextInt(from + 1, ACCOUNTS);
      String name = "transfer " + names.incrementAndGet();
      update(name, 0, from, -7);
      update(name, 1, to, 7);
      shard.prepare(name);
      shard.commit(name, decide(name));
      expected.addAndGet(from, -7);
      expected.addAndGet(to, 7);
    }
  }

  /// As READ COMMITTED does it.
  private void update(String name, int command, long account, long amount) {
    while (true) {
      try {
        withSnapshot(snapshot -> updateAt(sight(snapshot, name, command), account, amount));
        return;
      } catch (SqlError e) {
        assertThat(e.state()).as("%s", e).isEqualTo(SqlState.WRITE_CONFLICT);
        shard.begin(name).rollbackTo(command);
      }
    }
  }

  private void updateAt(Visibility sight, long account, long amount) {
    var search =
        new IndexSearch.Lookup(
            Rows.BY_ID, List.of(IndexSearch.Range.equalTo(List.of(Datum.of(account)))));
    List<Datum> row = Iterables.getOnlyElement(rows(sight, search));
    ShardTransaction transaction = shard.begin(sight.transaction());
    LockWait.Waiter waiter = wait -> wait.over().join();
    var claim = new RowClaim(TABLE, sight.command(), Claim.Mode.DELETE, Claim.Waiting.WAIT, waiter);
    assertThat(Rows.claim(transaction, claim, List.of(row.get(2).asLong())))
        .containsExactly(RowClaim.Outcome.WON);
    var changed =
        new Batch(
            1, List.of(FixedVector.of(account), FixedVector.of(row.get(1).asLong() + amount)));
    Rows.start(transaction, sight.command(), TABLE, changed)
        .complete(sight.snapshot(), List.of(), waiter, new Cancellation());
  }

  private void rewriteWhile(BooleanSupplier isRunning) {
    while (isRunning.getAsBoolean()) {
      shard.vacuum(TABLE, false, new Cancellation());
      objects.demote(shard, TABLE);
      shard.checkpoint();
      objects.promote(shard, TABLE);
      shard.cluster(TABLE, List.of(BALANCE.id()), new Cancellation());
      objects.collect(shard);
    }
  }

  /// By account.
  private long[] balances(long snapshot) {
    return rows(sight(snapshot, null, 0), null).stream()
        .sorted(Comparator.comparingLong(row -> row.getFirst().asLong()))
        .mapToLong(row -> row.get(1).asLong())
        .toArray();
  }

  private List<List<Datum>> rows(Visibility sight, @Nullable IndexSearch search) {
    try (TableRead read = shard.read(TABLE.id(), sight, search)) {
      return Rows.rows(read.rowGroups(), COLUMNS);
    }
  }

  private Visibility sight(long snapshot, @Nullable String transaction, int command) {
    return new Visibility(
        snapshot,
        transaction,
        command,
        name -> commits.getOrDefault(name, Long.MAX_VALUE) <= snapshot);
  }

  private synchronized long decide(String name) {
    commits.put(name, ++clock);
    return clock;
  }

  /// The floor follows the oldest snapshot as closely as it can.
  private void withSnapshot(LongConsumer use) {
    long snapshot;
    synchronized (this) {
      snapshot = clock;
      snapshots.add(snapshot);
      shard.advanceFloor(snapshots.firstEntry().getElement());
    }
    try {
      use.accept(snapshot);
    } finally {
      synchronized (this) {
        snapshots.remove(snapshot);
      }
    }
  }
}
