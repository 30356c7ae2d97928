package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.Claim;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;
import skein.storage.index.IndexCache;
import skein.storage.part.BlockCache;

/// Runs a seeded, random history on a shard and on a plain model of it, through any faults. A row
/// is known by its id, which is never used again; so the model is who added and who deleted each.
final class History {
  static final Path DIRECTORY = Path.of("/data/shard");

  /// So low that a few dozen steps flush, merge and checkpoint several times.
  static final Thresholds TINY = new Thresholds(600, 1000, 12, 1 << 20, 6000, 1500);

  private static final long UNDECIDED = Long.MAX_VALUE;

  /// What one command did.
  private record Command(long tableId, List<Long> added, List<Long> deleted) {}

  /// One transaction, and its timestamp if it is decided to commit.
  private static final class Write {
    final String name;
    final List<Command> commands = new ArrayList<>();
    long timestamp = UNDECIDED;
    boolean mustBeInDoubt;
    boolean mayBeInDoubt;

    Write(String name) {
      this.name = name;
    }

    Stream<Long> ids(Table table, Function<Command, List<Long>> which) {
      return commands.stream()
          .filter(command -> command.tableId() == table.id())
          .map(which)
          .flatMap(List::stream);
    }
  }

  final FaultyDisk disk;
  private final Random random;
  private final ObjectStore objects = new ObjectStore();
  private final StorageContext context;
  private final List<Table> tables =
      new ArrayList<>(List.of(Rows.keyedTable(1), Rows.sortedTable(2)));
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
    context =
        new StorageContext(
            disk, new BlockCache(20_000), new IndexCache(20_000), objects, new WriteMemory(4000));
  }

  void open() {
    shard = new Shard(DIRECTORY, 3, context, TINY);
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
    switch (random.nextInt(26)) {
      case 0 -> objects.demote(shard, table);
      case 1 -> objects.promote(shard, table);
      case 2 -> objects.collect(shard);
      case 3, 4, 5 -> {
        floor = Math.max(floor, clock - random.nextInt(4));
        shard.advanceFloor(floor);
      }
      case 6 -> {
        resolve();
        if (random.nextInt(4) == 0) {
          drop(table);
        }
      }
      case 7 -> shard.vacuum(table, random.nextInt(3) == 0, new Cancellation());
      case 8 -> shard.cluster(table, List.of(Rows.NAME.id()), new Cancellation());
      case 9 -> shard.maintenance().catchUp(Duration.ZERO);
      case 10, 11, 12 -> shard.maintenance().catchUp(Rows.NEVER);
      default -> transact();
    }
  }

  /// Takes the rarer steps for certain, each with rows to work on.
  void everyKindOfStep() {
    Table table = tables.getFirst();
    List<Runnable> steps =
        List.of(
            () -> shard.maintenance().catchUp(Duration.ZERO),
            () -> shard.vacuum(table, false, new Cancellation()),
            () -> shard.cluster(table, List.of(Rows.NAME.id()), new Cancellation()),
            () -> objects.demote(shard, table),
            () -> objects.promote(shard, table),
            () -> shard.checkpoint());
    for (Runnable step : steps) {
      var write = new Write("t" + nextId++);
      writes.put(write.name, write);
      ShardTransaction transaction = shard.begin(write.name);
      do {
        command(write, transaction, table);
      } while (write.ids(table, Command::added).count() < 20
          || write.ids(table, Command::deleted).findAny().isEmpty());
      prepare(write);
      write.timestamp = ++clock;
      finish(write);
      floor = clock;
      shard.advanceFloor(floor);
      step.run();
    }
  }

  private void transact() {
    var write = new Write("t" + nextId++);
    writes.put(write.name, write);
    ShardTransaction transaction = shard.begin(write.name);
    for (int steps = random.nextInt(1, 6); steps > 0; steps--) {
      Table table = tables.get(random.nextInt(tables.size()));
      if (random.nextInt(6) == 0) {
        int command = random.nextInt(write.commands.size() + 1);
        transaction.rollbackTo(command);
        write.commands.subList(command, write.commands.size()).clear();
      } else {
        command(write, transaction, table);
      }
    }
    int fate = random.nextInt(12);
    if (fate > 0) {
      prepare(write);
    }
    if (fate > 2) {
      write.timestamp = ++clock;
    }
    // The rest stay in doubt for a while, so that outcomes arrive out of order.
    if (fate != 2 && fate != 3 && fate != 4) {
      finish(write);
    }
  }

  /// Deletes some rows and adds some. It sees its transaction's earlier writes, but not its own.
  private void command(Write write, ShardTransaction transaction, Table table) {
    int number = write.commands.size();
    var sight = new Visibility(clock, write.name, number, this::isDecided);
    List<Long> before = expected(table, other -> other == write || other.timestamp != UNDECIDED);
    var command = new Command(table.id(), new ArrayList<>(), new ArrayList<>());
    write.commands.add(command);
    if (random.nextBoolean()) {
      delete(transaction, table, sight, command.deleted());
    }
    Insertion insertion = transaction.insert(table, number);
    for (int writers = random.nextInt(3); writers > 0; writers--) {
      Insertion.Writer writer = insertion.writer(Rows.memory());
      List<Long> ids = Rows.ids(nextId, nextId + random.nextInt(random.nextInt(6) == 0 ? 150 : 12));
      nextId += ids.size();
      command.added().addAll(ids);
      writer.write(Rows.batch(ids));
      writer.finish();
    }
    Rows.complete(insertion);
    assertThat(actual(table, sight, null))
        .as("command %d of %s", number, write.name)
        .isEqualTo(before);
  }

  /// Deletes rows that `sight` shows, but for those that a transaction in doubt holds.
  private void delete(
      ShardTransaction transaction, Table table, Visibility sight, List<Long> deleted) {
    int oneIn = random.nextInt(1, 12);
    var victims = new TreeMap<>(Rows.rowIds(shard, table, sight));
    victims.keySet().removeIf(_ -> random.nextInt(oneIn) > 0);
    List<RowClaim.Outcome> outcomes =
        Rows.claim(
            transaction,
            new RowClaim(
                table,
                sight.command(),
                Claim.Mode.DELETE,
                Claim.Waiting.SKIP_LOCKED,
                Rows.NO_WAITS),
            victims.values());
    Set<Long> held =
        shard.inDoubt().stream()
            .flatMap(name -> writes.get(name).ids(table, Command::deleted))
            .collect(Collectors.toSet());
    assertThat(outcomes)
        .isEqualTo(
            victims.keySet().stream()
                .map(id -> held.contains(id) ? RowClaim.Outcome.SKIPPED : RowClaim.Outcome.WON)
                .toList());
    deleted.addAll(Sets.difference(victims.keySet(), held));
  }

  private void prepare(Write write) {
    write.mayBeInDoubt = true;
    shard.prepare(write.name);
    write.mustBeInDoubt =
        write.commands.stream().anyMatch(done -> done.added().size() + done.deleted().size() > 0);
  }

  private boolean isDecided(String name) {
    return writes.get(name).timestamp != UNDECIDED;
  }

  private void finish(Write write) {
    boolean wasLogged = write.mustBeInDoubt;
    write.mustBeInDoubt = false;
    if (write.timestamp == UNDECIDED) {
      shard.abort(write.name);
    } else {
      shard.commit(write.name, write.timestamp);
    }
    // Until it is synced, a crash may put the transaction in doubt again.
    if (random.nextBoolean()) {
      shard.sync();
      write.mayBeInDoubt = false;
      if (wasLogged && write.timestamp != UNDECIDED) {
        acknowledged = Math.max(acknowledged, write.timestamp);
      }
    }
  }

  /// Tells the shard the outcome of each transaction that it has in doubt.
  void resolve() {
    shard.inDoubt().forEach(name -> finish(writes.get(name)));
  }

  private void drop(Table table) {
    long id = table.id() + 2;
    tables.set(
        tables.indexOf(table),
        table.sortKey().isEmpty() ? Rows.keyedTable(id) : Rows.sortedTable(id));
    shard.sync();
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
      for (long snapshot :
          new TreeSet<>(List.of(floor, (floor + clock) / 2, Math.max(floor, clock - 2), clock))) {
        List<Long> expected = expected(table, snapshot);
        assertThat(actual(table, at(snapshot), null))
            .as("table %d at %d", table.id(), snapshot)
            .isEqualTo(expected);
        if (!table.indexes().isEmpty()) {
          checkSearch(table, snapshot, expected);
        }
      }
      assertThat(Rows.rowIds(shard, table, at(clock)).values()).doesNotHaveDuplicates();
    }
    dropped.forEach(table -> assertThat(actual(table, at(clock), null)).isEmpty());
    if (halfDropped != null) {
      assertThat(actual(halfDropped, at(clock), null))
          .isIn(List.of(), expected(halfDropped, clock));
      shard.dropTable(halfDropped.id());
      dropped.add(halfDropped);
      halfDropped = null;
    }
  }

  private void checkSearch(Table table, long snapshot, List<Long> all) {
    var ranges =
        new ArrayList<>(
            List.of(new IndexSearch.Range(List.of(), Datum.of(nextId / 3), Datum.of(nextId / 2))));
    LongStream.range(Math.max(0, nextId - 20), nextId)
        .forEach(id -> ranges.add(IndexSearch.Range.equalTo(List.of(Datum.of(id)))));
    assertThat(actual(table, at(snapshot), new IndexSearch.Lookup(Rows.BY_ID, ranges)))
        .isEqualTo(
            all.stream()
                .filter(id -> (id >= nextId / 3 && id <= nextId / 2) || id >= nextId - 20)
                .toList());
  }

  /// Checks that every file and object is needed. No transaction may be open.
  void checkNoLeaks() throws IOException {
    resolve();
    objects.collect(shard);
    var files = new ArrayList<>(List.of("log"));
    var locations = new ArrayList<String>();
    for (TableInfo table : shard.tables()) {
      assertThat(shard.statistics(table.tableId()).rowCount())
          .isEqualTo(table.rowCount())
          .isEqualTo(expected(Rows.table(table.tableId()), clock).size());
      for (PartInfo part : table.parts()) {
        files.add(part.id() + ".part");
        Stream.ofNullable(part.cold()).forEach(cold -> locations.add(cold.location()));
      }
    }
    assertThat(
            disk.list(DIRECTORY).stream()
                .map(file -> file.getFileName().toString().replaceAll("-.*\\.index$", ".part"))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(files);
    assertThat(objects.locations()).containsExactlyInAnyOrderElementsOf(locations);
    assertThat(disk.openFiles()).isEqualTo(1);
    assertThat(shard.heldRows()).isEmpty();
  }

  private Visibility at(long snapshot) {
    return Visibility.at(snapshot, name -> writes.get(name).timestamp <= snapshot);
  }

  private List<Long> actual(Table table, Visibility visibility, @Nullable IndexSearch search) {
    try (TableRead read = shard.read(table.id(), visibility, search)) {
      return Rows.scan(read.rowGroups()).stream().sorted().toList();
    }
  }

  private List<Long> expected(Table table, long snapshot) {
    return expected(table, write -> write.timestamp <= snapshot);
  }

  private List<Long> expected(Table table, Predicate<Write> isSeen) {
    List<Write> seen = writes.values().stream().filter(isSeen).toList();
    var ids = new TreeSet<Long>();
    seen.forEach(write -> write.ids(table, Command::added).forEach(ids::add));
    seen.forEach(write -> write.ids(table, Command::deleted).forEach(ids::remove));
    return List.copyOf(ids);
  }
}
