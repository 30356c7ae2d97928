package skein.storage.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/// The decoded pages and Bloom filters of all indexes of a process.
public final class IndexCache {
  private static final int ENTRY_OVERHEAD_BYTES = 256;
  private static final long HEAP_BYTES_PER_BUILD = 1L << 30;

  /// Files are compared by identity.
  private record Key(IndexFile file, int section) {}

  private record Weighed(Object value, long sizeBytes) {}

  private final Cache<Key, Weighed> sections;
  private final Semaphore builds =
      new Semaphore(Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_BUILD, 1, 64));

  public IndexCache(long capacityBytes) {
    sections =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .<Key, Weighed>weigher(
                (_, section) -> Ints.saturatedCast(section.sizeBytes() + ENTRY_OVERHEAD_BYTES))
            .executor(Runnable::run)
            .build();
  }

  <T> T get(
      IndexFile file, int section, Class<T> type, Supplier<T> load, ToLongFunction<T> sizeBytes) {
    return type.cast(
        sections
            .get(
                new Key(file, section),
                _ -> {
                  T value = load.get();
                  return new Weighed(value, sizeBytes.applyAsLong(value));
                })
            .value());
  }

  /// Building an index sorts all keys of a part on the heap, so only a few are built at once.
  void limitingBuilds(Runnable build) {
    builds.acquireUninterruptibly();
    try {
      build.run();
    } finally {
      builds.release();
    }
  }

  void evict(IndexFile file, int sectionCount) {
    sections.invalidateAll(
        IntStream.range(0, sectionCount).mapToObj(section -> new Key(file, section)).toList());
  }
}
