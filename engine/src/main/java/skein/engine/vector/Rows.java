package skein.engine.vector;

import org.jspecify.annotations.Nullable;

/// A choice of rows: a range, or a list of row numbers.
///
/// @param list null for the range that starts at `first`
public record Rows(int @Nullable [] list, int first, int count) {
  public static Rows range(int first, int count) {
    return new Rows(null, first, count);
  }

  /// The first `count` of `list`.
  public static Rows of(int[] list, int count) {
    return new Rows(list, 0, count);
  }

  /// Whether these are simply the first rows, which need no copying.
  public boolean isPrefix() {
    return list == null && first == 0;
  }

  public int get(int position) {
    return list == null ? first + position : list[position];
  }

  public long[] pick(long[] from, long[] to) {
    if (list == null) {
      System.arraycopy(from, first, to, 0, count);
      return to;
    }
    for (int i = 0; i < count; i++) {
      to[i] = from[list[i]];
    }
    return to;
  }

  public int[] pick(int[] from, int[] to) {
    if (list == null) {
      System.arraycopy(from, first, to, 0, count);
      return to;
    }
    for (int i = 0; i < count; i++) {
      to[i] = from[list[i]];
    }
    return to;
  }

  public boolean[] pick(boolean[] from, boolean[] to) {
    if (list == null) {
      System.arraycopy(from, first, to, 0, count);
      return to;
    }
    for (int i = 0; i < count; i++) {
      to[i] = from[list[i]];
    }
    return to;
  }
}
