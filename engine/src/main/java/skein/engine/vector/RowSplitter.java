package skein.engine.vector;

import java.util.Arrays;
import java.util.stream.IntStream;

/// Groups the rows of a batch by their destination, in time that does not depend on how many
/// destinations there are. For one thread.
public final class RowSplitter {
  public interface Group {
    /// @param rows valid during the call, and in their original order
    void accept(int destination, int[] rows, int count);
  }

  private static final int END = -1;

  /// The positions of each destination form a chain, from `first` through `next`.
  private final int[] first;

  private int[] next = new int[0];
  private int[] used = new int[0];
  private int[] group = new int[0];
  private int[] allRows = new int[0];

  public RowSplitter(int destinationCount) {
    first = new int[destinationCount];
    Arrays.fill(first, END);
  }

  /// Splits the first `count` rows.
  ///
  /// @param destinations by row
  public void split(int count, int[] destinations, Group action) {
    if (allRows.length < count) {
      allRows = IntStream.range(0, count).toArray();
    }
    split(allRows, count, destinations, action);
  }

  /// Splits the rows that the first `count` of `rows` name.
  public void split(int[] rows, int count, int[] destinations, Group action) {
    if (first.length == 1) {
      action.accept(0, rows, count);
      return;
    }
    if (next.length < count) {
      next = new int[count];
      used = new int[count];
      group = new int[count];
    }
    int usedCount = 0;
    for (int position = count - 1; position >= 0; position--) {
      int destination = destinations[rows[position]];
      if (first[destination] == END) {
        used[usedCount++] = destination;
      }
      next[position] = first[destination];
      first[destination] = position;
    }
    for (int index = 0; index < usedCount; index++) {
      int destination = used[index];
      int size = 0;
      for (int position = first[destination]; position != END; position = next[position]) {
        group[size++] = rows[position];
      }
      first[destination] = END;
      action.accept(destination, group, size);
    }
  }
}
