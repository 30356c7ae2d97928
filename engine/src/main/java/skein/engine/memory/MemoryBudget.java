package skein.engine.memory;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The memory that all queries of a process may hold together.
public final class MemoryBudget {
  private final long limitBytes;
  private final Path spillDirectory;
  private final AtomicLong usedBytes = new AtomicLong();

  /// Spills to the system's temporary directory.
  public MemoryBudget(long limitBytes) {
    this(limitBytes, Path.of(System.getProperty("java.io.tmpdir")));
  }

  /// @param spillDirectory where operators put the rows that do not fit
  public MemoryBudget(long limitBytes, Path spillDirectory) {
    this.limitBytes = limitBytes;
    this.spillDirectory = spillDirectory;
  }

  public long limitBytes() {
    return limitBytes;
  }

  public Path spillDirectory() {
    return spillDirectory;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  public MemoryAccount openAccount() {
    return new MemoryAccount(this);
  }

  /// Charges nothing unless `spareBytes` would be left.
  boolean tryCharge(long bytes, long spareBytes) {
    if (usedBytes.addAndGet(bytes) > limitBytes - spareBytes && bytes > 0) {
      usedBytes.addAndGet(-bytes);
      return false;
    }
    return true;
  }

  void charge(long bytes) {
    if (!tryCharge(bytes, 0)) {
      throw SqlError.of(
              SqlState.OUT_OF_MEMORY,
              "out of memory: running queries need more than %d MB",
              limitBytes >> 20)
          .hint("Start the server with a larger --memory, or run fewer queries at once.");
    }
  }
}
