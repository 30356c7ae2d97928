package skein.tiering;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.plan.PlanNode.Claim;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.federation.location.Locations;
import skein.storage.Insertion;
import skein.storage.RowClaim;
import skein.storage.ShardStore;
import skein.storage.StorageContext;
import skein.storage.TableInfo;
import skein.storage.TableRead;
import skein.storage.Visibility;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;

/// One life of a process with one shard and one table.
final class Segment implements AutoCloseable {
  static final Table TABLE =
      new Table(
          12,
          new QualifiedName("public", "events"),
          List.of(
              new Column(1, "id", SqlType.BIGINT, true, null),
              new Column(2, "kind", SqlType.TEXT, false, null)),
          new Distribution.Randomly(),
          null,
          null,
          List.of(),
          Compression.LOW,
          null);

  final Fuse fuse = new Fuse();
  final ColdStorage cold;
  final ShardStore store;

  Segment(Path directory, String clusterId, Map<String, Tablespace> catalog) {
    cold =
        new ColdStorage(
            clusterId,
            new OpenStores(catalog::get, tablespace -> fuse.guard(Locations.open(tablespace))));
    store =
        ShardStore.open(
            directory,
            0,
            new StorageContext(fuse.guard(Disk.local()), new BlockCache(64 << 20), cold));
  }

  static List<List<Datum>> rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            id ->
                Arrays.<Datum>asList(
                    Datum.of(id),
                    id % 5 == 0 ? null : Datum.of("kind " + new SplittableRandom(id).nextInt(3))))
        .toList();
  }

  /// Returns the commit's timestamp.
  @CanIgnoreReturnValue
  long insert(int from, int to) {
    String transaction = UUID.randomUUID().toString();
    long timestamp = store.highestTimestamp() + 1;
    Insertion insertion = store.begin(transaction).insert(TABLE, 0);
    Insertion.Writer writer = insertion.writer(new MemoryBudget(1 << 30).openAccount());
    writer.write(Batch.ofRows(TABLE.types(), rows(from, to)));
    writer.finish();
    insertion.completeCopy();
    store.prepare(transaction);
    store.commit(transaction, timestamp);
    store.sync();
    return timestamp;
  }

  /// Deletes the rows with the ids from `from` up to `to`, for every snapshot.
  void delete(int from, int to) {
    var claim = new RowClaim(TABLE, 0, Claim.Mode.DELETE, Claim.Waiting.NOWAIT, _ -> {});
    String transaction = UUID.randomUUID().toString();
    try (TableRead read = read()) {
      for (RowGroup group : read.rowGroups()) {
        Vector ids = group.read(TABLE.columns().getFirst()).toVector();
        Vector rowIds = group.read(Column.ROW_ID).toVector();
        long[] chosen =
            IntStream.range(0, group.rowCount())
                .filter(row -> ids.get(row).asLong() >= from && ids.get(row).asLong() < to)
                .mapToLong(row -> rowIds.get(row).asLong())
                .toArray();
        store
            .begin(transaction)
            .claim(claim, chosen, chosen.length, new RowClaim.Outcome[chosen.length]);
      }
    }
    store.prepare(transaction);
    store.commit(transaction, store.highestTimestamp() + 1);
    store.sync();
    store.advanceFloor(store.highestTimestamp());
  }

  void vacuum(double share) {
    cold.vacuum(store, 3, 7, TABLE, share, new Cancellation());
  }

  void move(Tablespace target) {
    cold.move(store, 3, 7, TABLE, target, new Cancellation());
  }

  TableRead read() {
    return store.read(TABLE.id(), Visibility.at(store.highestTimestamp(), _ -> false), null);
  }

  List<List<Datum>> rows() {
    try (TableRead read = read()) {
      return rows(read);
    }
  }

  /// By id.
  static List<List<Datum>> rows(TableRead read) {
    var rows = new ArrayList<List<Datum>>();
    for (RowGroup group : read.rowGroups()) {
      group.prefetch(TABLE.columns());
      var batch =
          new Batch(
              group.rowCount(),
              TABLE.columns().stream().map(column -> group.read(column).toVector()).toList());
      long[] live = group.liveRows();
      (live == null ? IntStream.range(0, batch.rowCount()) : BitSet.valueOf(live).stream())
          .mapToObj(batch::row)
          .forEach(rows::add);
    }
    rows.sort(Comparator.comparingLong(row -> row.getFirst().asLong()));
    return rows;
  }

  TableInfo info() {
    return Iterables.getOnlyElement(store.tables());
  }

  static List<Path> files(Path directory) throws IOException {
    if (!Files.exists(directory)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.walk(directory)) {
      return entries.filter(Files::isRegularFile).toList();
    }
  }

  @Override
  public void close() {
    store.close();
    cold.close();
  }
}
