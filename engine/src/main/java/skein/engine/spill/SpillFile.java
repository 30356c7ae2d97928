package skein.engine.spill;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// Batches on disk. The file is made at the first write and unlinked at once, so no crash leaves it
/// behind. Any thread may call.
public final class SpillFile implements AutoCloseable {
  /// Spilling stops short of filling the disk, on which the shards' logs must go on growing.
  private static final long SPARE_DISK_BYTES = 512L << 20;

  private static final long BYTES_BETWEEN_CHECKS = 16L << 20;

  /// Java copies what it writes through a buffer of that size outside the heap, and keeps it.
  private static final int MAX_TRANSFER_BYTES = 256 << 10;

  /// The least and the most that is worth writing at once.
  private static final int MIN_PAGE_BYTES = 1 << 10;

  private static final int MAX_PAGE_BYTES = 128 << 10;
  private static final int PAGES_PER_BUDGET = 1024;

  /// Where a batch is.
  public record Page(long offset, int length, int rowCount, int checksum) {}

  private final Path directory;
  private final int pageBytes;
  private @Nullable FileChannel channel;
  private long size;
  private long checkedUpTo;

  public SpillFile(QueryContext context) {
    MemoryBudget budget = context.memory().budget();
    directory = budget.spillDirectory();
    pageBytes =
        Math.clamp(
            budget.limitBytes() / PAGES_PER_BUDGET / context.workers(),
            MIN_PAGE_BYTES,
            MAX_PAGE_BYTES);
  }

  /// The size of batches at which the buffers of all workers stay a small part of the budget.
  public int pageBytes() {
    return pageBytes;
  }

  public Page write(Batch batch) {
    ByteBuffer bytes = BatchCodec.encode(batch);
    try {
      var page = new Page(extend(bytes.limit()), bytes.limit(), batch.rowCount(), checksum(bytes));
      for (int done = 0; done < page.length(); ) {
        done += channel().write(window(bytes, done), page.offset() + done);
      }
      return page;
    } catch (IOException e) {
      throw failed("write to", e);
    }
  }

  public Batch read(Page page) {
    ByteBuffer bytes = ByteBuffer.allocate(page.length());
    try {
      for (int done = 0; done < page.length(); ) {
        int count = channel().read(window(bytes, done), page.offset() + done);
        if (count < 0) {
          throw new EOFException();
        }
        done += count;
      }
    } catch (IOException e) {
      throw failed("read", e);
    }
    if (checksum(bytes) != page.checksum()) {
      throw SqlError.of(
          SqlState.DATA_CORRUPTED, "a temporary file in \"%s\" is damaged", directory);
    }
    return BatchCodec.decode(bytes, page.rowCount());
  }

  private static ByteBuffer window(ByteBuffer bytes, int from) {
    return bytes.slice(from, Math.min(MAX_TRANSFER_BYTES, bytes.limit() - from));
  }

  private static int checksum(ByteBuffer bytes) {
    var checksum = new CRC32C();
    checksum.update(bytes.duplicate());
    return (int) checksum.getValue();
  }

  /// Returns where the new bytes go.
  private synchronized long extend(int length) throws IOException {
    size += length;
    if (size > checkedUpTo) {
      if (directory.toFile().getUsableSpace() - length < SPARE_DISK_BYTES) {
        throw SqlError.of(
                SqlState.DISK_FULL,
                "the query spills more than the disk of \"%s\" has room for",
                directory)
            .hint("Free some space, or start the server with a larger --memory.");
      }
      checkedUpTo = size + BYTES_BETWEEN_CHECKS;
    }
    return size - length;
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      channel =
          FileChannel.open(
              directory.resolve("spill-" + UUID.randomUUID()),
              Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    return channel;
  }

  private SqlError failed(String verb, IOException cause) {
    return SqlError.of(
            SqlState.IO_ERROR,
            "could not %s a temporary file in \"%s\": %s",
            verb,
            directory,
            cause)
        .causedBy(cause);
  }

  @Override
  public synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw failed("close", e);
    }
  }
}
