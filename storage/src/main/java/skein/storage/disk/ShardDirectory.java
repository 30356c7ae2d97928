package skein.storage.disk;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The files of one shard, by name. It turns failures into [SqlError]s, and is the switch that
/// stops the shard: after a failed fsync nobody knows what the disk holds, so no file is touched
/// again.
public final class ShardDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(ShardDirectory.class);

  private final Disk disk;
  private final Path path;
  private final AtomicReference<@Nullable SqlError> failure = new AtomicReference<>();
  private volatile boolean closed;

  /// Makes the directory if it is missing.
  public ShardDirectory(Disk disk, Path path) {
    this.disk = disk;
    this.path = path.toAbsolutePath().normalize();
    run("create", "", () -> createDurably(this.path));
  }

  private void createDurably(Path directory) throws IOException {
    Path parent = requireNonNull(directory.getParent());
    if (!disk.exists(parent)) {
      createDurably(parent);
    }
    if (!disk.exists(directory)) {
      disk.createDirectory(directory);
    }
    disk.syncDirectory(parent);
  }

  public List<String> list() {
    return call("list", "", () -> disk.list(path)).stream()
        .map(file -> file.getFileName().toString())
        .toList();
  }

  public long size(String name) {
    return call("read", name, () -> disk.size(path.resolve(name)));
  }

  /// Reads bytes that are known to exist, so that a missing or short file counts as damage.
  public byte[] read(String name, long offset, int length) {
    check();
    try {
      return disk.read(path.resolve(name), offset, length);
    } catch (NoSuchFileException e) {
      throw damaged(name, "it is missing").causedBy(e);
    } catch (EOFException e) {
      throw damaged(name, "it is too short").causedBy(e);
    } catch (IOException e) {
      throw failed("read", name, e);
    }
  }

  /// Opens a file, which is made if it is missing, and cuts it to its first `keptBytes` bytes.
  public Appender append(String name, long keptBytes) {
    return new Appender(name, call("open", name, () -> disk.append(path.resolve(name), keptBytes)));
  }

  /// As [Disk#startLog].
  public Appender startLog(String name) {
    return new Appender(name, call("open", name, () -> disk.startLog(path.resolve(name))));
  }

  public void rename(String from, String to) {
    run("rename", from, () -> disk.rename(path.resolve(from), path.resolve(to)));
  }

  /// Never fails: a file that is left behind is removed when the shard is next opened.
  public void delete(String name) {
    if (closed || failure() != null) {
      return;
    }
    try {
      disk.delete(path.resolve(name));
    } catch (IOException e) {
      LOG.warn("Could not delete {}: {}", path.resolve(name), e.toString());
    }
  }

  /// Makes the names of the files durable.
  public void sync() {
    syncOrStop("", () -> disk.syncDirectory(path));
  }

  public SqlError damaged(String name, String symptom) {
    return SqlError.of(
        SqlState.DATA_CORRUPTED, "file \"%s\" is damaged: %s", path.resolve(name), symptom);
  }

  public SqlError unknownVersion(String name, int found, int known) {
    return SqlError.of(
            SqlState.DATA_CORRUPTED,
            "file \"%s\" has format version %d, but this server reads version %d",
            path.resolve(name),
            found,
            known)
        .hint("It is damaged, or a newer release of Skein wrote it.");
  }

  /// Stops the shard, unless it has stopped already, and returns `cause`.
  @CanIgnoreReturnValue
  public SqlError stop(SqlError cause) {
    if (!closed && failure.compareAndSet(null, cause)) {
      LOG.error("The shard in {} has stopped: {}", path, cause.getMessage());
    }
    return cause;
  }

  public @Nullable SqlError failure() {
    return failure.get();
  }

  /// Throws if the shard is stopped or closed.
  public void check() {
    SqlError cause = failure.get();
    if (cause != null) {
      throw SqlError.of(
              SqlState.IO_ERROR,
              "the shard in \"%s\" has stopped: %s",
              path,
              cause.report().reason())
          .hint("Repair the disk or free some space, then restart the server.");
    }
    if (closed) {
      throw SqlError.of(SqlState.ADMIN_SHUTDOWN, "the shard in \"%s\" is closed", path);
    }
  }

  public void close() {
    closed = true;
  }

  /// The end of a file, used by one thread at a time.
  public final class Appender implements AutoCloseable {
    private final String name;
    private final Disk.Output output;

    private Appender(String name, Disk.Output output) {
      this.name = name;
      this.output = output;
    }

    public void write(byte[] bytes) {
      run("write to", name, () -> output.write(bytes));
    }

    public void sync() {
      syncOrStop(name, output::sync);
    }

    /// Never fails: bytes that matter were synced before.
    @Override
    public void close() {
      try {
        output.close();
      } catch (IOException e) {
        LOG.warn("Could not close {}: {}", path.resolve(name), e.toString());
      }
    }
  }

  private interface Call<T> {
    T call() throws IOException;
  }

  private interface Action {
    void run() throws IOException;
  }

  private <T> T call(String verb, String name, Call<T> call) {
    check();
    try {
      return call.call();
    } catch (IOException e) {
      throw failed(verb, name, e);
    }
  }

  private void run(String verb, String name, Action action) {
    check();
    try {
      action.run();
    } catch (IOException e) {
      throw failed(verb, name, e);
    }
  }

  private void syncOrStop(String name, Action sync) {
    check();
    try {
      sync.run();
    } catch (IOException e) {
      throw stop(failed("fsync", name, e));
    }
  }

  private SqlError failed(String verb, String name, IOException cause) {
    // Java gives no error number, only the system's text for it.
    boolean isFull = cause.toString().contains("No space left on device");
    return SqlError.of(
            isFull ? SqlState.DISK_FULL : SqlState.IO_ERROR,
            "could not %s \"%s\": %s",
            verb,
            path.resolve(name),
            cause)
        .causedBy(cause);
  }
}
