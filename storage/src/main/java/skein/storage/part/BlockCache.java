package skein.storage.part;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.engine.block.Block;

/// The blocks of all shards of a process, on the heap. Threads that miss the same block at once
/// share one load.
public final class BlockCache {
  /// The key, the cache's node and the headers of a block's arrays.
  private static final int ENTRY_OVERHEAD_BYTES = 256;

  /// A packed block is decoded at one in so many uses, which spares counting them.
  private static final int USES_BEFORE_DECODING = 16;

  private final long capacityBytes;

  // Futures, because a synchronous cache would hold a lock of its table during a remote read.
  private final AsyncCache<BlockKey, Block> blocks;

  public BlockCache(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    blocks =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .<BlockKey, Block>weigher(
                (_, block) -> Ints.saturatedCast(block.sizeBytes() + ENTRY_OVERHEAD_BYTES))
            .executor(Runnable::run)
            .buildAsync();
  }

  /// The memory that the cached blocks hold.
  public long sizeBytes() {
    blocks.synchronous().cleanUp();
    return weightedSize();
  }

  /// Whether new blocks push others out, or soon will.
  boolean isFull() {
    return weightedSize() > capacityBytes - capacityBytes / 8;
  }

  private long weightedSize() {
    return blocks.synchronous().policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  boolean has(BlockKey key) {
    return blocks.getIfPresent(key) != null;
  }

  /// The block if it is cached or being loaded. A packed one that keeps being used is replaced.
  @Nullable Block use(BlockKey key, UnaryOperator<Block> decode) {
    CompletableFuture<Block> entry = blocks.getIfPresent(key);
    if (entry == null) {
      return null;
    }
    Block block = await(entry);
    if (block.isPacked() && ThreadLocalRandom.current().nextInt(USES_BEFORE_DECODING) == 0) {
      block = decode.apply(block);
      var _ = blocks.asMap().replace(key, entry, CompletableFuture.completedFuture(block));
    }
    return block;
  }

  /// The blocks of `keys`; `load` is called at most once, on this thread, for the missing ones.
  Map<BlockKey, Block> load(
      List<BlockKey> keys, Function<Set<? extends BlockKey>, Map<BlockKey, Block>> load) {
    return await(
        blocks.getAll(
            keys,
            (missing, _) -> {
              try {
                return CompletableFuture.completedFuture(load.apply(missing));
              } catch (RuntimeException | Error e) {
                // The query reports it. Caffeine would log any other kind of failure, block by
                // block.
                return CompletableFuture.failedFuture(new CancellationException().initCause(e));
              }
            }));
  }

  void evict(List<BlockKey> keys) {
    blocks.synchronous().invalidateAll(keys);
  }

  private static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException | CancellationException e) {
      throw SqlError.from(e);
    }
  }
}
