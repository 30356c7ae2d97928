package skein.engine.memory;

import java.util.concurrent.atomic.AtomicLong;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The memory that all queries of a process may hold together.
public final class MemoryBudget {
  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();

  public MemoryBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  public MemoryAccount openAccount() {
    return new MemoryAccount(this);
  }

  void charge(long bytes) {
    if (usedBytes.addAndGet(bytes) > limitBytes && bytes > 0) {
      usedBytes.addAndGet(-bytes);
      throw SqlError.of(
              SqlState.OUT_OF_MEMORY,
              "out of memory: running queries need more than %d MB",
              limitBytes >> 20)
          .hint("Start the server with a larger --memory, or run fewer queries at once.");
    }
  }
}
