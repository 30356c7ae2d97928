package skein.engine.key;

/// Numbers distinct longs from 0, in the order in which they are first added.
sealed interface WordIndex permits DirectIndex, HashIndex {
  /// Writes each word's number to `ids`, and the positions of the words that are new to `added`.
  ///
  /// @return how many are new
  int findOrAdd(long[] words, int count, int[] ids, int[] added);

  /// Writes each word's number, or -1, to `ids`. Several threads may do so at once.
  void find(long[] words, int count, int[] ids);

  long sizeBytes();
}
