package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.segment.client.ShardTable;
import skein.storage.disk.Disk;

/// A segment's directory, locked against other processes. Its `segment.json` ties it to one
/// cluster.
public final class DataDirectory implements AutoCloseable {
  private static final int FORMAT = 1;

  /// @param directory the name by which the shard map knows this directory
  /// @param hasShards true once the shards' directories were made, so that a missing one is a loss
  record Identity(int format, String cluster, String directory, boolean hasShards) {}

  private final Path path;
  private final Disk disk;
  private final FileChannel lock;
  private Identity identity;

  private DataDirectory(Path path, Disk disk, FileChannel lock, String cluster) throws IOException {
    this.path = path;
    this.disk = disk;
    this.lock = lock;
    if (disk.exists(identityFile())) {
      identity = load(cluster);
    } else {
      identity = new Identity(FORMAT, cluster, UUID.randomUUID().toString(), false);
      save();
    }
  }

  /// Makes the directory if it is missing. Fails with 55006 if it is in use.
  public static DataDirectory open(Path directory, Disk disk, String cluster) {
    Path path = directory.toAbsolutePath();
    try {
      if (Files.notExists(path)) {
        Files.createDirectories(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        disk.syncDirectory(requireNonNull(path.getParent()));
      }
      FileChannel lock =
          FileChannel.open(
              path.resolve("segment.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (lock.tryLock() == null) {
          throw new OverlappingFileLockException();
        }
        return new DataDirectory(path, disk, lock, cluster);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (OverlappingFileLockException e) {
      throw SqlError.of(
              SqlState.OBJECT_IN_USE, "data directory %s is in use by another Skein process", path)
          .causedBy(e);
    } catch (IOException | UncheckedIOException e) {
      throw failure(path, e);
    }
  }

  private Identity load(String cluster) throws IOException {
    byte[] json = disk.read(identityFile(), 0, Math.toIntExact(disk.size(identityFile())));
    Object format = Json.read(json, Map.class).get("format");
    if (!Objects.equals(format, FORMAT)) {
      throw refusal("has format " + format + ", but this version of Skein reads format " + FORMAT);
    }
    Identity loaded = Json.read(json, Identity.class);
    if (!loaded.cluster().equals(cluster)) {
      throw refusal("belongs to another cluster than the one in the metadata store");
    }
    return loaded;
  }

  private void save() throws IOException {
    Path temporary = path.resolve("segment.json.new");
    try (Disk.Output output = disk.append(temporary, 0)) {
      output.write(Json.write(identity));
      output.sync();
    }
    disk.rename(temporary, identityFile());
    disk.syncDirectory(path);
  }

  /// The name by which the shard map knows this directory.
  public String id() {
    return identity.directory();
  }

  /// Where a shard, or [ShardTable#REPLICA], is kept.
  Path shard(int shard) {
    Path directory = path.resolve(shard == ShardTable.REPLICA ? "replicated" : "shard-" + shard);
    if (identity.hasShards() && Files.notExists(directory)) {
      throw SqlError.of(SqlState.DATA_CORRUPTED, "shard directory %s is missing", directory);
    }
    return directory;
  }

  void markShardsMade() {
    if (!identity.hasShards()) {
      identity = new Identity(FORMAT, identity.cluster(), identity.directory(), true);
      try {
        save();
      } catch (IOException e) {
        throw failure(path, e);
      }
    }
  }

  private Path identityFile() {
    return path.resolve("segment.json");
  }

  private SqlError refusal(String reason) {
    return SqlError.of(
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "data directory %s %s", path, reason);
  }

  private static SqlError failure(Path path, Exception cause) {
    String reason = cause.toString().lines().findFirst().orElseThrow();
    return SqlError.of(SqlState.IO_ERROR, "cannot use data directory %s: %s", path, reason)
        .causedBy(cause);
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }
}
