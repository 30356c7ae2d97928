package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.catalog.Table;
import skein.core.error.SqlState;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;

/// On real files, with the background thread running.
class LocalShardTest {
  private static final Table TABLE = Rows.table(1);

  @TempDir Path directory;
  private final ObjectStore objects = new ObjectStore();
  private final BlockCache cache = new BlockCache(300_000);
  private final StorageContext context = new StorageContext(Disk.local(), cache, objects);

  @Test
  void readersSeeExactSnapshotsBesideWritersMergesAndMoves() throws Exception {
    var clock = new AtomicLong();
    var commits = new ConcurrentHashMap<String, Long>();
    var shard = new Shard(directory, 0, context, History.TINY);
    shard.maintenance().start();
    try (shard;
        ExecutorService threads = Executors.newCachedThreadPool()) {
      var writers = new ArrayList<Future<?>>();
      for (int thread = 0; thread < 4; thread++) {
        long first = 10_000L * thread;
        writers.add(threads.submit(() -> commitMany(shard, first, clock, commits)));
      }
      BooleanSupplier isRunning = () -> !writers.stream().allMatch(Future::isDone);
      Future<?> mover = threads.submit(() -> moveWhile(shard, isRunning));
      while (isRunning.getAsBoolean()) {
        long snapshot = clock.get();
        Predicate<String> isCommitted =
            name -> commits.getOrDefault(name, Long.MAX_VALUE) <= snapshot;
        try (TableRead read = shard.read(TABLE.id(), Visibility.at(snapshot, isCommitted), null)) {
          assertThat(scan(read.rowGroups()).stream().sorted().toList())
              .isEqualTo(expected(commits.keySet().stream().filter(isCommitted)));
        }
      }
      mover.get();
      for (Future<?> writer : writers) {
        writer.get();
      }
    }
    try (ShardStore reopened = ShardStore.open(directory, 0, context)) {
      assertThat(scan(reopened, TABLE, 400).stream().sorted().toList())
          .hasSize(400 * 5)
          .isEqualTo(expected(commits.keySet().stream()));
    }
  }

  /// Each transaction is named for the first of its five ids.
  private static void commitMany(
      Shard shard, long first, AtomicLong clock, Map<String, Long> commits) {
    for (long id = first; id < first + 500; id += 5) {
      String name = Long.toString(id);
      Rows.write(shard, name, TABLE, Rows.batch(ids(id, id + 5)));
      shard.prepare(name);
      synchronized (clock) {
        commits.put(name, clock.get() + 1);
        clock.incrementAndGet();
      }
      shard.commit(name, commits.get(name));
    }
  }

  private void moveWhile(Shard shard, BooleanSupplier isRunning) {
    while (isRunning.getAsBoolean()) {
      objects.demote(shard, TABLE);
      objects.promote(shard, TABLE);
      objects.collect(shard);
    }
  }

  private static List<Long> expected(Stream<String> transactions) {
    return transactions
        .map(Long::valueOf)
        .flatMap(id -> ids(id, id + 5).stream())
        .sorted()
        .toList();
  }

  @Test
  void workersShareOnePartAndTheCacheStaysWithinItsSize() {
    try (ShardStore shard = ShardStore.open(directory.resolve("new/shard"), 0, context)) {
      Insertion insertion = shard.begin("t").insert(TABLE, 0);
      try (ExecutorService workers = Executors.newCachedThreadPool()) {
        LongStream.of(0, 70_000, 140_000)
            .forEach(
                from ->
                    workers.execute(
                        () -> {
                          Insertion.Writer writer = insertion.writer(Rows.memory());
                          writer.write(Rows.batch(ids(from, from + 70_000)));
                          writer.finish();
                        }));
      }
      Rows.complete(insertion);
      shard.prepare("t");
      shard.commit("t", 1);

      assertThat(shard.tables().getFirst().parts()).hasSize(1);
      assertThat(scan(shard, TABLE, 1).stream().sorted().toList()).isEqualTo(ids(0, 210_000));
      assertThat(cache.sizeBytes()).isBetween(1L, 300_000L);
    }
  }

  @Test
  void anInterruptedCallerDoesNotStopTheShard() {
    try (ShardStore shard = ShardStore.open(directory, 0, context)) {
      Thread.currentThread().interrupt();
      try {
        Rows.insert(shard, TABLE, 0, 40_000, 1);
        assertThat(scan(shard, TABLE, 1)).isEqualTo(ids(0, 40_000));
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
    }
  }

  @Test
  void aLogThatEndsInZerosIsReadAfterACrash() throws IOException {
    Path copy = Files.createDirectory(directory.resolve("copy"));
    try (ShardStore shard = ShardStore.open(directory.resolve("live"), 0, context)) {
      for (long id = 0; id < 50; id++) {
        Rows.insert(shard, TABLE, id, id + 1, id + 1);
      }
      Files.copy(directory.resolve("live/log"), copy.resolve("log"));
    }
    assertThat(Files.readAllBytes(copy.resolve("log"))).endsWith(0);
    try (ShardStore shard = ShardStore.open(copy, 0, context)) {
      assertThat(scan(shard, TABLE, 50)).isEqualTo(ids(0, 50));
    }
  }

  @Test
  void aMissingFileIsDamage() throws IOException {
    try (ShardStore shard = ShardStore.open(directory, 0, context)) {
      Rows.insert(shard, TABLE, 0, 40_000, 1);
      Files.delete(directory.resolve("1.part"));

      Rows.assertFails(SqlState.DATA_CORRUPTED, () -> scan(shard, TABLE, 1));
    }
  }
}
