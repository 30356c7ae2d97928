package skein.integration.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/// A new directory that is deleted on closing. Other users can pass through it but not list it, so
/// it can hold a [Postgres].
public record Scratch(Path directory) implements AutoCloseable {
  /// On a disk, whereas `/tmp` is often in memory, where an fsync costs nothing.
  public static final Path DEFAULT_PARENT = Path.of("/var/tmp");

  public static Scratch under(Path parent) throws IOException {
    Path directory = Files.createTempDirectory(Files.createDirectories(parent), "skein");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
    var scratch = new Scratch(directory.toAbsolutePath());
    AtExit.close(scratch);
    return scratch;
  }

  /// Leaves the directory in place when the JVM ends.
  public void keep() {
    AtExit.forget(this);
  }

  @Override
  public void close() throws IOException {
    AtExit.forget(this);
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
