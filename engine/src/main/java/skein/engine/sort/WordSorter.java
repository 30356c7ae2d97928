package skein.engine.sort;

import java.util.Arrays;
import java.util.stream.IntStream;

/// A stable sort of ranges of signed longs, with a row number that moves with each.
final class WordSorter {
  private static final int INSERTION_ROWS = 48;
  private static final int DIGIT_BITS = 8;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final long[] words;
  private final int[] order;
  private final long[] spareWords;
  private final int[] spareOrder;
  private final int[] positions = new int[1 << DIGIT_BITS];

  WordSorter(int count) {
    words = new long[count];
    order = IntStream.range(0, count).toArray();
    spareWords = new long[count];
    spareOrder = new int[count];
  }

  long[] words() {
    return words;
  }

  int[] order() {
    return order;
  }

  void sort(int from, int to) {
    if (to - from <= INSERTION_ROWS) {
      insertionSort(from, to);
      return;
    }
    long min = words[from];
    boolean sorted = true;
    for (int i = from + 1; i < to; i++) {
      min = Math.min(min, words[i]);
      sorted &= words[i - 1] <= words[i];
    }
    long varyingBits = 0;
    for (int i = from; !sorted && i < to; i++) {
      varyingBits |= words[i] - min;
    }
    for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
      if ((varyingBits >>> shift & DIGIT_MASK) != 0) {
        sortByDigit(from, to, min, shift);
      }
    }
  }

  private void sortByDigit(int from, int to, long min, int shift) {
    Arrays.fill(positions, 0);
    for (int i = from; i < to; i++) {
      positions[(int) ((words[i] - min) >>> shift) & DIGIT_MASK]++;
    }
    for (int digit = 0, next = from; digit < positions.length; digit++) {
      int count = positions[digit];
      positions[digit] = next;
      next += count;
    }
    for (int i = from; i < to; i++) {
      int position = positions[(int) ((words[i] - min) >>> shift) & DIGIT_MASK]++;
      spareWords[position] = words[i];
      spareOrder[position] = order[i];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareOrder, from, order, from, to - from);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = order[i];
      int position = i;
      for (; position > from && words[position - 1] > word; position--) {
        words[position] = words[position - 1];
        order[position] = order[position - 1];
      }
      words[position] = word;
      order[position] = row;
    }
  }
}
