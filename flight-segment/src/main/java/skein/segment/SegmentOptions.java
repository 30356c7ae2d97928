package skein.segment;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import skein.engine.memory.MemoryBudget;

/// @param id which segment this is; null for the directory's own, or else the first that is free
/// @param cacheBytes for decoded blocks
/// @param queryMemory which an embedded coordinator shares
public record SegmentOptions(
    @Nullable Integer id, Path dataDirectory, long cacheBytes, MemoryBudget queryMemory) {
  /// Gives the cache and the queries two fifths of `memoryBytes` each. The rest is left for
  /// stashes, merges and batches in flight.
  public static SegmentOptions of(@Nullable Integer id, Path dataDirectory, long memoryBytes) {
    long share = memoryBytes / 5 * 2;
    return new SegmentOptions(id, dataDirectory, share, new MemoryBudget(share, dataDirectory));
  }
}
