package skein.federation.location;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/// Objects as files. One is written under another name, synced and renamed, so that a crash leaves
/// all of it or nothing under its key.
final class DirectoryStore implements ObjectStore {
  private static final String UNFINISHED_SUFFIX = ".unfinished";

  /// Another process may remove a directory, as empty, just after this one has made it.
  private static final int MAX_CREATE_ATTEMPTS = 5;

  private final Path root;

  DirectoryStore(Path root) {
    this.root = root.normalize();
  }

  @Override
  public byte[] read(String key, long offset, int length) {
    try (FileChannel file = FileChannel.open(path(key))) {
      ByteBuffer buffer = ByteBuffer.allocate(length);
      while (buffer.hasRemaining()) {
        if (file.read(buffer, offset + buffer.position()) < 0) {
          throw FileErrors.truncated(address(key));
        }
      }
      return buffer.array();
    } catch (IOException e) {
      throw FileErrors.of("read", address(key), e);
    }
  }

  @Override
  public Upload create(String key) {
    Path unfinished = path(key + UNFINISHED_SUFFIX);
    for (int attempt = 1; ; attempt++) {
      try {
        createDirectory(requireNonNull(unfinished.getParent()));
        return new FileUpload(
            key,
            FileChannel.open(unfinished, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
      } catch (IOException e) {
        if (!(e instanceof NoSuchFileException) || attempt == MAX_CREATE_ATTEMPTS) {
          throw FileErrors.of("write", address(key), e);
        }
      }
    }
  }

  @Override
  public void delete(String key) {
    try {
      Files.deleteIfExists(path(key + UNFINISHED_SUFFIX));
      Files.deleteIfExists(path(key));
      Path directory = requireNonNull(path(key).getParent());
      sync(directory);
      for (; !directory.equals(root); directory = requireNonNull(directory.getParent())) {
        Files.delete(directory);
      }
    } catch (DirectoryNotEmptyException | NoSuchFileException _) {
      // The object is gone, and no empty directory is left to remove.
    } catch (IOException e) {
      throw FileErrors.of("delete", address(key), e);
    }
  }

  @Override
  public String address(String key) {
    return "file://" + path(key);
  }

  @Override
  public void close() {}

  private Path path(String key) {
    Path path = root.resolve(key).normalize();
    checkArgument(path.startsWith(root) && !path.equals(root), "not a key: %s", key);
    return path;
  }

  private static void createDirectory(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDirectory(parent);
      Files.createDirectories(directory);
      sync(parent);
    }
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }

  private final class FileUpload implements Upload {
    private final String key;
    private final FileChannel file;

    FileUpload(String key, FileChannel file) {
      this.key = key;
      this.file = file;
    }

    @Override
    public void write(byte[] data, int offset, int length) {
      try {
        for (ByteBuffer buffer = ByteBuffer.wrap(data, offset, length); buffer.hasRemaining(); ) {
          file.write(buffer);
        }
      } catch (IOException e) {
        throw FileErrors.of("write", address(key), e);
      }
    }

    @Override
    public void commit() {
      try {
        file.force(true);
        file.close();
        Files.move(path(key + UNFINISHED_SUFFIX), path(key), StandardCopyOption.ATOMIC_MOVE);
        // Whoever made a directory on the way may not have synced its entry yet.
        for (Path entry = path(key);
            !entry.equals(root);
            entry = requireNonNull(entry.getParent())) {
          sync(requireNonNull(entry.getParent()));
        }
      } catch (IOException e) {
        throw FileErrors.of("write", address(key), e);
      }
    }

    @Override
    public void close() {
      try {
        file.close();
        Files.deleteIfExists(path(key + UNFINISHED_SUFFIX));
      } catch (IOException e) {
        throw FileErrors.of("discard", address(key), e);
      }
    }
  }
}
