package skein.storage.part;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.engine.block.Block;
import skein.engine.vector.FixedVector;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;

class BlockCacheTest {
  private static final BlockKey KEY = new BlockKey(null, 0, 0);

  @Test
  void aPackedBlockThatKeepsBeingUsedIsDecodedOnce() {
    var column = DenseColumn.of(SqlType.BIGINT, FixedVector.of(new long[] {7, -2, 5}), 3);
    Block packed =
        BlockCodec.open(
            BlockCodec.encode(column, Compression.LOW),
            SqlType.BIGINT,
            3,
            values -> Block.of(values, 3));
    var cache = new BlockCache(1 << 20);
    cache.load(List.of(KEY), _ -> Map.of(KEY, packed));
    var decodings = new AtomicInteger();
    UnaryOperator<Block> decode =
        block -> {
          decodings.incrementAndGet();
          return Block.of(block.toVector(), 3);
        };

    for (int use = 0; use < 1000; use++) {
      assertThat(((FixedVector) cache.use(KEY, decode).toVector()).values()).startsWith(7, -2, 5);
    }

    assertThat(decodings).hasValue(1);
    assertThat(cache.use(KEY, decode).isPacked()).isFalse();
  }
}
