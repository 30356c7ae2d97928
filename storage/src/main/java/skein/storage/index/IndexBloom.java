package skein.storage.index;

import com.google.common.collect.Lists;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import skein.engine.vector.Batch;

/// A Bloom filter of the whole keys in some neighboring pages of an index. A table has many parts
/// and a key is in few, so most lookups end here without reading a page.
record IndexBloom(long[] words) {
  private static final int KEYS_PER_WORD = 5;

  /// Few enough that reading a filter costs about as much as reading a page.
  static final int PAGES = 16;

  static List<IndexBloom> allOf(Entries entries, List<Batch> pages) {
    return Lists.partition(pages, PAGES).stream().map(some -> of(entries, some)).toList();
  }

  private static IndexBloom of(Entries entries, List<Batch> pages) {
    var bloom =
        new IndexBloom(
            new long[1 + pages.stream().mapToInt(Batch::rowCount).sum() / KEYS_PER_WORD]);
    for (Batch page : pages) {
      for (long hash : entries.hashes(page)) {
        bloom.words[bloom.wordOf(hash)] |= bitsOf(hash);
      }
    }
    return bloom;
  }

  static IndexBloom of(byte[] bytes) {
    long[] words = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
    return new IndexBloom(words);
  }

  byte[] toBytes() {
    var bytes = ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words);
    return bytes.array();
  }

  boolean mayHold(long hash) {
    return (bitsOf(hash) & ~words[wordOf(hash)]) == 0;
  }

  /// Not from the top bits, which the keys of a shard share.
  private int wordOf(long hash) {
    return (int) ((Integer.toUnsignedLong((int) (hash >>> 24)) * words.length) >>> Integer.SIZE);
  }

  private static long bitsOf(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
  }
}
