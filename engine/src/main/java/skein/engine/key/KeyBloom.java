package skein.engine.key;

import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;

/// A Bloom filter for keys too sparse for a bitmap. A key's bits share one word, so a test is one
/// load.
final class KeyBloom implements KeySet {
  private static final int KEYS_PER_WORD = 4;

  private final ValueRange range;
  private final long[] words;

  KeyBloom(FixedVector keys, int count, ValueRange range) {
    this.range = range;
    this.words = new long[Integer.highestOneBit(count / KEYS_PER_WORD | 1) << 1];
    for (int row = 0; row < count; row++) {
      long hash = KeyHashes.mix(keys.values()[row]);
      words[wordOf(hash)] |= bitsOf(hash);
    }
  }

  private int wordOf(long hash) {
    return (int) (hash >>> 32) & (words.length - 1);
  }

  private static long bitsOf(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }

  @Override
  public boolean overlaps(long min, long max) {
    return min <= range.max() && max >= range.min();
  }

  @Override
  public int select(long[] values, int count, int[] selected) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      long hash = KeyHashes.mix(values[row]);
      selected[kept] = row;
      kept += (bitsOf(hash) & ~words[wordOf(hash)]) == 0 ? 1 : 0;
    }
    return kept;
  }

  @Override
  public long sizeBytes() {
    return (long) Long.BYTES * words.length;
  }
}
