package skein.storage.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// A [Disk] on the machine's file system. It avoids `FileChannel`, which closes when a thread is
/// interrupted, and so would let one cancelled caller stop a shard.
final class LocalDisk implements Disk {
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
    try (var input = new RandomAccessFile(file.toFile(), "r")) {
      input.seek(offset);
      input.readFully(bytes);
    } catch (FileNotFoundException e) {
      // It is thrown for every failure to open, such as a lack of descriptors.
      throw Files.notExists(file) ? new NoSuchFileException(file.toString()) : e;
    }
    return bytes;
  }

  @Override
  public Output append(Path file, long keptBytes) throws IOException {
    var output = new RandomAccessFile(file.toFile(), "rw");
    try {
      output.setLength(keptBytes);
      output.seek(keptBytes);
      return new FileOutput(output);
    } catch (IOException e) {
      output.close();
      throw e;
    }
  }

  @Override
  public Output startLog(Path file) throws IOException {
    delete(file);
    return new LogOutput(new RandomAccessFile(file.toFile(), "rwd"));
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
    try (var channel = AsynchronousFileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  /// Each write is durable when it returns. The file grows in steps, with zeros ahead, since a
  /// write that changes its size also waits for the file system's journal.
  private static final class LogOutput implements Output {
    private static final int MIN_STEP_BYTES = 4 << 10;
    private static final int MAX_STEP_BYTES = 1 << 20;

    private final RandomAccessFile file;
    private long position;
    private long size;

    LogOutput(RandomAccessFile file) {
      this.file = file;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      position += bytes.length;
      if (position <= size) {
        file.write(bytes);
        return;
      }
      int step = Math.clamp(position, MIN_STEP_BYTES, MAX_STEP_BYTES);
      file.write(Arrays.copyOf(bytes, bytes.length + step));
      file.seek(position);
      size = position + step;
    }

    @Override
    public void sync() {}

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  private record FileOutput(RandomAccessFile file) implements Output {
    @Override
    public void write(byte[] bytes) throws IOException {
      file.write(bytes);
    }

    @Override
    public void sync() throws IOException {
      file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
