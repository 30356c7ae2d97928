package skein.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/// Files and directories that only their owner can read.
public final class PrivateFiles {
  private static final int SECRET_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private PrivateFiles() {}

  /// A directory that exists keeps its permissions.
  public static void createDirectories(Path directory) throws IOException {
    Files.createDirectories(directory, asFileAttribute(fromString("rwx------")));
  }

  /// Replaces a file, atomically and durably.
  public static void write(Path file, byte[] content) throws IOException {
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    createDirectories(directory);
    Path partial =
        Files.createTempFile(directory, null, null, asFileAttribute(fromString("rw-------")));
    Files.write(partial, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(partial, file, ATOMIC_MOVE);
    try (var channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }

  public static Optional<String> readSecret(Path file) throws IOException {
    return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
  }

  /// The secret in a file, which is made with a random one if it does not exist.
  public static String secret(Path file) throws IOException {
    if (!Files.exists(file)) {
      var random = new byte[SECRET_BYTES];
      RANDOM.nextBytes(random);
      write(file, (HexFormat.of().formatHex(random) + "\n").getBytes(UTF_8));
    }
    return readSecret(file).orElseThrow();
  }
}
