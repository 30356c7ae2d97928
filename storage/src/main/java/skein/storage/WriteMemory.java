package skein.storage;

import java.util.Comparator;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// The memory in which the writers of a process collect rows. When it is used up, the fullest
/// writers write early, so it does not grow with the number of loads, workers, shards or
/// partitions. Merges later mend the short groups.
public final class WriteMemory {
  private final long capacityBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final Set<BufferingWriter> writers = ConcurrentHashMap.newKeySet();

  public WriteMemory(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  void resize(BufferingWriter writer, long fromBytes, long toBytes) {
    usedBytes.addAndGet(toBytes - fromBytes);
    if (toBytes == 0) {
      writers.remove(writer);
    } else if (fromBytes == 0) {
      writers.add(writer);
    }
  }

  /// Call it with no writer's lock held.
  void makeRoom() {
    record Held(BufferingWriter writer, long bytes) {}

    if (usedBytes.get() <= capacityBytes) {
      return;
    }
    Iterator<Held> fullestFirst =
        writers.stream()
            .map(writer -> new Held(writer, writer.heldBytes()))
            .sorted(Comparator.comparingLong(Held::bytes).reversed())
            .iterator();
    while (fullestFirst.hasNext() && usedBytes.get() > capacityBytes - capacityBytes / 8) {
      fullestFirst.next().writer().writeEarly();
    }
  }
}
