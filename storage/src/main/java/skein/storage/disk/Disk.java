package skein.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// A file system. Nothing is durable until it is synced: a file's bytes by [Output#sync], and its
/// name, a rename or a deletion by [#syncDirectory]. Any thread may call.
public interface Disk {
  /// The machine's own file system.
  static Disk local() {
    return new LocalDisk();
  }

  boolean exists(Path path) throws IOException;

  /// Makes one directory, whose parent exists.
  void createDirectory(Path directory) throws IOException;

  List<Path> list(Path directory) throws IOException;

  long size(Path file) throws IOException;

  /// Reads exactly `length` bytes. No file stays open between reads, so the number of open files
  /// does not grow with the number of parts.
  ///
  /// @throws java.io.EOFException if the file ends before them
  byte[] read(Path file, long offset, int length) throws IOException;

  /// Opens a file, which is made if it is missing, and cuts it to its first `keptBytes` bytes.
  Output append(Path file, long keptBytes) throws IOException;

  /// Starts an empty file that is synced after each small write. It may end in zeros that nobody
  /// wrote, and a failed write counts as a failed sync.
  default Output startLog(Path file) throws IOException {
    return append(file, 0);
  }

  /// Atomically gives a file a new name, replacing any file of that name.
  void rename(Path from, Path to) throws IOException;

  /// Does nothing if the file is missing.
  void delete(Path file) throws IOException;

  void syncDirectory(Path directory) throws IOException;

  /// The end of a file, used by one thread at a time.
  interface Output extends Closeable {
    void write(byte[] bytes) throws IOException;

    void sync() throws IOException;
  }
}
