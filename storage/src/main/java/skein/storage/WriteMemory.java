package skein.storage;

import java.util.concurrent.atomic.AtomicInteger;

/// The memory in which the writers of a process collect rows. They share it evenly, so that it does
/// not grow with the number of loads, workers, shards or partitions.
public final class WriteMemory {
  private final long capacityBytes;
  private final AtomicInteger writers = new AtomicInteger();

  public WriteMemory(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  void addWriters(int count) {
    writers.addAndGet(count);
  }

  long shareBytes() {
    return capacityBytes / Math.max(1, writers.get());
  }
}
