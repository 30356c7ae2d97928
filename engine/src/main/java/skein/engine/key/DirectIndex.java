package skein.engine.key;

/// An array with a slot for every word below a power of two.
final class DirectIndex implements WordIndex {
  /// Ids plus one, so that a new array is empty.
  private final int[] slots;

  private int size;

  DirectIndex(int bits) {
    slots = new int[1 << bits];
  }

  @Override
  public int findOrAdd(long[] words, int count, int[] ids, int[] added) {
    int[] table = slots;
    int addedCount = 0;
    for (int row = 0; row < count; row++) {
      int slot = (int) words[row];
      int found = table[slot];
      if (found == 0) {
        added[addedCount++] = row;
        found = size + addedCount;
        table[slot] = found;
      }
      ids[row] = found - 1;
    }
    size += addedCount;
    return addedCount;
  }

  @Override
  public void find(long[] words, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      ids[row] = words[row] < 0 ? -1 : slots[(int) words[row]] - 1;
    }
  }

  @Override
  public long sizeBytes() {
    return (long) Integer.BYTES * slots.length;
  }
}
