package skein.storage.encoding;

import org.jspecify.annotations.Nullable;

/// Integers numbered in the order in which they first appear.
///
/// @param codes the number of each value
/// @param firsts for each of the first `distinctCount` numbers, the index of its first value
record Codes(long[] codes, int[] firsts, int distinctCount) {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /// Null if more than `limit` of the values are distinct.
  static @Nullable Codes of(long[] values, int count, int limit) {
    // Open addressing, at most half full. A slot holds a code plus one.
    var slots = new int[Integer.highestOneBit(limit + 1) * 4];
    int shift = Long.numberOfLeadingZeros(slots.length - 1L);
    var firsts = new int[limit];
    var codes = new long[count];
    int distinctCount = 0;
    for (int index = 0; index < count; index++) {
      long value = values[index];
      // One multiplication alone would crowd the values of some arithmetic series together.
      long product = value * GOLDEN_RATIO;
      int slot = (int) (((product ^ (product >>> 32)) * GOLDEN_RATIO) >>> shift);
      while (slots[slot] != 0 && values[firsts[slots[slot] - 1]] != value) {
        slot = (slot + 1) & (slots.length - 1);
      }
      if (slots[slot] == 0) {
        if (distinctCount == limit) {
          return null;
        }
        firsts[distinctCount] = index;
        slots[slot] = ++distinctCount;
      }
      codes[index] = slots[slot] - 1L;
    }
    return new Codes(codes, firsts, distinctCount);
  }
}
