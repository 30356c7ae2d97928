package skein.storage.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// A [Disk] on the machine's file system.
final class LocalDisk implements Disk {
  /// The JDK copies each transfer through a native buffer of its size, which it then keeps.
  private static final int MAX_TRANSFER_BYTES = 1 << 20;

  @Override
  public boolean exists(Path path) {
    return Files.exists(path);
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    // Unlike createDirectory, this lets shards that open at once race for a common parent.
    Files.createDirectories(directory);
  }

  @Override
  public List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  @Override
  public long size(Path file) throws IOException {
    return Files.size(file);
  }

  @Override
  public byte[] read(Path file, long offset, int length) throws IOException {
    var bytes = new byte[length];
    try (FileChannel channel = FileChannel.open(file, READ)) {
      for (int done = 0; done < length; ) {
        int count = channel.read(nextTransfer(bytes, done), offset + done);
        if (count < 0) {
          throw new EOFException("the file ends at byte " + channel.size());
        }
        done += count;
      }
    }
    return bytes;
  }

  @Override
  public Output append(Path file, long keptBytes) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    try {
      return new ChannelOutput(channel.truncate(keptBytes).position(keptBytes));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Files.move(from, to, ATOMIC_MOVE);
  }

  @Override
  public void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  private static ByteBuffer nextTransfer(byte[] bytes, int done) {
    return ByteBuffer.wrap(bytes, done, Math.min(bytes.length - done, MAX_TRANSFER_BYTES));
  }

  private record ChannelOutput(FileChannel channel) implements Output {
    @Override
    public void write(byte[] bytes) throws IOException {
      for (int done = 0; done < bytes.length; ) {
        done += channel.write(nextTransfer(bytes, done));
      }
    }

    @Override
    public void sync() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
