package skein.engine.key;

import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;

/// One bit for each value in the range of the keys, which makes it exact.
final class KeyBitmap implements KeySet {
  private static final long FREE_BITS = 1 << 23;
  private static final long BITS_PER_KEY = 256;
  private static final long MAX_BITS = 1L << 31;

  private final ValueRange range;

  /// The last word is always empty, and stands for all values out of range.
  private final long[] words;

  KeyBitmap(FixedVector keys, int count, ValueRange range) {
    this.range = range;
    this.words = new long[(int) (range.span() >>> 6) + 2];
    long[] values = keys.values();
    for (int row = 0; row < count; row++) {
      if (!keys.isNull(row)) {
        long offset = values[row] - range.min();
        words[(int) (offset >>> 6)] |= 1L << offset;
      }
    }
  }

  static boolean suits(ValueRange range, int count) {
    return range.span() >= 0
        && range.span() < Math.clamp(BITS_PER_KEY * count, FREE_BITS, MAX_BITS);
  }

  @Override
  public boolean overlaps(long min, long max) {
    if (min > range.max() || max < range.min()) {
      return false;
    }
    int last = (int) ((Math.min(max, range.max()) - range.min()) >>> 6);
    for (int word = (int) ((Math.max(min, range.min()) - range.min()) >>> 6);
        word <= last;
        word++) {
      if (words[word] != 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int select(long[] values, int count, int[] selected) {
    long[] bits = words;
    long base = range.min();
    int kept = 0;
    for (int row = 0; row < count; row++) {
      long offset = values[row] - base;
      selected[kept] = row;
      kept += (int) (bits[wordOf(offset, bits)] >>> offset) & 1;
    }
    return kept;
  }

  /// For each word, how many keys come before it; the last element is the number of keys.
  int[] countRanks() {
    int[] ranks = new int[words.length];
    for (int word = 1; word < words.length; word++) {
      ranks[word] = ranks[word - 1] + Long.bitCount(words[word - 1]);
    }
    return ranks;
  }

  /// Writes each value's position among the keys in ascending order, or -1, to `ids`.
  void rank(int[] ranks, long[] values, int count, int[] ids) {
    long[] bits = words;
    long base = range.min();
    for (int row = 0; row < count; row++) {
      long offset = values[row] - base;
      int word = wordOf(offset, bits);
      // The value's own bit becomes the sign, and the bits of greater values fall off.
      long upToValue = bits[word] << ~offset;
      ids[row] = ((ranks[word] + Long.bitCount(upToValue)) & (int) (upToValue >> 63)) - 1;
    }
  }

  private static int wordOf(long offset, long[] bits) {
    return (int) Math.min(offset >>> 6, bits.length - 1L);
  }

  @Override
  public long sizeBytes() {
    return (long) Long.BYTES * words.length;
  }
}
