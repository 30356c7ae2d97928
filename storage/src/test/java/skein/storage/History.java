package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.storage.part.BlockCache;

/// Runs a seeded, random history on a shard and on a plain model of it, through any faults.
final class History {
  static final Path DIRECTORY = Path.of("/data/shard");

  /// So low that a few dozen steps flush, merge and checkpoint several times.
  static final Thresholds TINY = new Thresholds(600, 1000, 3, 1 << 20, 6000, 1500);

  /// The rows of one transaction by table id, and its timestamp if it is decided to commit.
  private static final class Write {
    final String name;
    final Map<Long, List<Long>> ids = new TreeMap<>();
    long timestamp = Long.MAX_VALUE;
    boolean mustBeInDoubt;
    boolean mayBeInDoubt;

    Write(String name) {
      this.name = name;
    }
  }

  final FaultyDisk disk;
  private final Random random;
  private final ObjectStore objects = new ObjectStore();
  private final StorageContext context;
  private final List<Table> tables = new ArrayList<>(List.of(Rows.table(1), Rows.sortedTable(2)));
  private final List<Table> dropped = new ArrayList<>();
  private final Map<String, Write> writes = new LinkedHashMap<>();
  private @Nullable Table halfDropped;
  private @Nullable Shard shard;
  private long clock = 100;
  private long floor;
  private long acknowledged;
  private long nextId;

  History(long seed, long diskSeed) {
    random = new Random(seed);
    disk = new FaultyDisk(diskSeed);
    context = new StorageContext(disk, new BlockCache(20_000), objects, new WriteMemory(4000));
  }

  void open() {
    shard = new Shard(DIRECTORY, context, TINY);
  }

  boolean isOpen() {
    return shard != null;
  }

  @Nullable SqlError failure() {
    return shard.failure();
  }

  /// Ends the process, without letting it write anything more.
  void kill() {
    disk.failAt(0, FaultyDisk.Fault.CUT);
    close();
    disk.heal();
  }

  void close() {
    if (shard != null) {
      shard.close();
      shard = null;
    }
  }

  void step() {
    Table table = tables.get(random.nextInt(tables.size()));
    switch (random.nextInt(20)) {
      case 0 -> objects.demote(shard, table);
      case 1 -> objects.promote(shard, table);
      case 2 -> objects.collect(shard);
      case 3 -> {
        floor = Math.max(floor, clock - random.nextInt(10));
        shard.advanceFloor(floor);
      }
      case 4 -> {
        resolve();
        if (random.nextInt(3) == 0) {
          drop(table);
        }
      }
      case 5, 6, 7, 8 -> shard.maintenance().catchUp();
      default -> transact();
    }
  }

  private void transact() {
    var write = new Write("t" + nextId++);
    writes.put(write.name, write);
    shard.begin(write.name);
    for (int writers = random.nextInt(1, 3); writers > 0; writers--) {
      ShardWriter writer = shard.writer(write.name, Rows.memory());
      for (int batches = random.nextInt(1, 4); batches > 0; batches--) {
        Table table = tables.get(random.nextInt(tables.size()));
        List<Long> ids =
            Rows.ids(nextId, nextId + random.nextInt(random.nextInt(4) == 0 ? 150 : 6));
        nextId += ids.size();
        write.ids.computeIfAbsent(table.id(), _ -> new ArrayList<>()).addAll(ids);
        writer.write(table, Rows.batch(ids));
      }
      writer.finish();
    }
    int fate = random.nextInt(12);
    if (fate > 0) {
      write.mayBeInDoubt = true;
      shard.prepare(write.name);
      write.mustBeInDoubt = true;
    }
    if (fate > 2) {
      write.timestamp = ++clock;
    }
    // The rest stay in doubt for a while, so that outcomes arrive out of order.
    if (fate != 2 && fate != 3 && fate != 4) {
      finish(write);
    }
  }

  private void finish(Write write) {
    write.mustBeInDoubt = false;
    if (write.timestamp == Long.MAX_VALUE) {
      shard.abort(write.name);
    } else {
      shard.commit(write.name, write.timestamp);
      acknowledged = Math.max(acknowledged, write.timestamp);
    }
    write.mayBeInDoubt = false;
  }

  /// Tells the shard the outcome of each transaction that it has in doubt.
  void resolve() {
    shard.inDoubt().forEach(name -> finish(writes.get(name)));
  }

  private void drop(Table table) {
    long id = table.id() + 2;
    tables.set(
        tables.indexOf(table), table.sortKey().isEmpty() ? Rows.table(id) : Rows.sortedTable(id));
    halfDropped = table;
    shard.dropTable(table.id());
    halfDropped = null;
    dropped.add(table);
  }

  /// Checks that nothing acknowledged is lost and nothing half-done shows, at several snapshots.
  void check() {
    List<String> inDoubt = shard.inDoubt();
    for (Write write : writes.values()) {
      boolean isInDoubt = inDoubt.contains(write.name);
      assertThat(isInDoubt ? write.mayBeInDoubt : !write.mustBeInDoubt)
          .as("%s in %s", write.name, inDoubt)
          .isTrue();
    }
    assertThat(shard.highestTimestamp()).isBetween(acknowledged, clock);
    for (Table table : tables) {
      for (long snapshot : List.of(floor, (floor + clock) / 2, Math.max(floor, clock - 3), clock)) {
        assertThat(actual(table, snapshot))
            .as("table %d at %d", table.id(), snapshot)
            .isEqualTo(expected(table, snapshot));
      }
    }
    dropped.forEach(table -> assertThat(actual(table, clock)).isEmpty());
    if (halfDropped != null) {
      assertThat(actual(halfDropped, clock)).isIn(List.of(), expected(halfDropped, clock));
      shard.dropTable(halfDropped.id());
      dropped.add(halfDropped);
      halfDropped = null;
    }
  }

  /// Checks that every file and object is needed. No transaction may be open.
  void checkNoLeaks() throws IOException {
    resolve();
    objects.collect(shard);
    var files = new ArrayList<>(List.of(DIRECTORY.resolve("log")));
    var locations = new ArrayList<String>();
    for (TableInfo table : shard.tables()) {
      assertThat(shard.statistics(table.tableId()).rowCount()).isEqualTo(table.rowCount());
      for (PartInfo part : table.parts()) {
        files.add(DIRECTORY.resolve(part.id() + ".part"));
        Stream.ofNullable(part.cold()).forEach(cold -> locations.add(cold.location()));
      }
    }
    assertThat(disk.list(DIRECTORY)).containsExactlyInAnyOrderElementsOf(files);
    assertThat(objects.locations()).containsExactlyInAnyOrderElementsOf(locations);
    assertThat(disk.openFiles()).isEqualTo(1);
  }

  private List<Long> actual(Table table, long snapshot) {
    try (TableRead read =
        shard.read(table.id(), snapshot, name -> writes.get(name).timestamp <= snapshot)) {
      return Rows.scan(read.rowGroups()).stream().sorted().toList();
    }
  }

  private List<Long> expected(Table table, long snapshot) {
    return writes.values().stream()
        .filter(write -> write.timestamp <= snapshot)
        .flatMap(write -> write.ids.getOrDefault(table.id(), List.of()).stream())
        .toList();
  }
}
