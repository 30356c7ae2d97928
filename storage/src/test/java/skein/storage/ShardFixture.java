package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import skein.core.catalog.Table;
import skein.storage.index.IndexCache;
import skein.storage.part.BlockCache;

/// A shard on a disk in memory, whose background work runs only when a test asks for it.
abstract class ShardFixture {
  static final Path DIRECTORY = Path.of("/shard");
  static final Table TABLE = Rows.table(1);
  static final long LATEST = Long.MAX_VALUE;

  /// Too many rows for the stash.
  static final int MANY = 40_000;

  final FaultyDisk disk = new FaultyDisk(1);
  final ObjectStore objects = new ObjectStore();
  final BlockCache cache = new BlockCache(64 << 20);
  Thresholds thresholds = Thresholds.DEFAULT;
  WriteMemory writeMemory = new WriteMemory(64 << 20);
  Shard shard = open();

  @AfterEach
  void closeShard() {
    shard.close();
    assertThat(disk.openFiles()).isZero();
  }

  final Shard open() {
    return new Shard(
        DIRECTORY,
        0,
        new StorageContext(disk, cache, new IndexCache(1 << 20), objects, writeMemory),
        thresholds);
  }

  final void reopen() {
    shard.close();
    shard = open();
  }

  final void crash() {
    shard.sync();
    disk.failAt(0, FaultyDisk.Fault.CUT);
    shard.close();
    disk.heal();
    disk.losePower();
    shard = open();
  }

  final void settle() {
    shard.maintenance().catchUp(Duration.ZERO);
  }

  final TableInfo info() {
    return shard.tables().getFirst();
  }

  final List<Path> partFiles() {
    return files().stream().filter(name -> name.endsWith(".part")).map(DIRECTORY::resolve).toList();
  }

  final List<String> files() {
    try {
      return disk.list(DIRECTORY).stream().map(file -> file.getFileName().toString()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
