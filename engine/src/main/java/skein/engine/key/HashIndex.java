package skein.engine.key;

import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Open addressing with linear probing, at most half full.
final class HashIndex implements WordIndex {
  private static final int MAX_WORDS = 1 << 28;

  /// Pairs of a word and its id plus one, side by side so that a lookup touches one cache line.
  private long[] slots = {};

  private int shift;
  private int size;

  HashIndex(int expectedWords) {
    reserve(Math.max(1, expectedWords));
  }

  @Override
  public int findOrAdd(long[] words, int count, int[] ids, int[] added) {
    reserve(size + count);
    long[] table = slots;
    int addedCount = 0;
    for (int row = 0; row < count; row++) {
      int slot = slotOf(table, shift, words[row]);
      if (table[slot + 1] == 0) {
        added[addedCount++] = row;
        table[slot] = words[row];
        table[slot + 1] = (long) size + addedCount;
      }
      ids[row] = (int) table[slot + 1] - 1;
    }
    size += addedCount;
    return addedCount;
  }

  /// Adds the hashes of keys that are known to be new and distinct, moving on where one is taken.
  void addDistinct(long[] hashes, int count) {
    reserve(size + count);
    for (int row = 0; row < count; row++) {
      long hash = hashes[row];
      while (slots[slotOf(slots, shift, hash) + 1] != 0) {
        hash = KeyHashes.after(hash);
      }
      int slot = slotOf(slots, shift, hash);
      slots[slot] = hash;
      slots[slot + 1] = ++size;
    }
  }

  @Override
  public void find(long[] words, int count, int[] ids) {
    long[] table = slots;
    for (int row = 0; row < count; row++) {
      ids[row] = (int) table[slotOf(table, shift, words[row]) + 1] - 1;
    }
  }

  /// The slot that holds `word`, or the empty one where it belongs.
  private static int slotOf(long[] table, int shift, long word) {
    int slot = (int) (((word ^ (word >>> 31)) * KeyHashes.GOLDEN_RATIO) >>> shift) & ~1;
    while (table[slot] != word && table[slot + 1] != 0) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  private void reserve(int words) {
    if (4L * words <= slots.length) {
      return;
    }
    if (words > MAX_WORDS) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "a hash table cannot hold more than %d keys", MAX_WORDS);
    }
    long[] old = slots;
    slots = new long[Integer.highestOneBit(4 * words - 1) << 1];
    shift = Long.numberOfLeadingZeros(slots.length - 1L);
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int to = slotOf(slots, shift, old[from]);
        slots[to] = old[from];
        slots[to + 1] = old[from + 1];
      }
    }
  }

  @Override
  public long sizeBytes() {
    return (long) Long.BYTES * slots.length;
  }
}
