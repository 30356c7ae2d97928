package skein.engine.aggregate;

import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.collect.GroupRows;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Vector;

/// The rows of each group, by a list of their numbers. They lie all over memory, so the text of a
/// large group is copied out a page at a time, in loops whose cache misses overlap.
final class ListedRows implements GroupRows {
  private static final int MIN_PAGED_ROWS = 32;
  private static final int PAGE_ROWS = 256;

  /// Longer text is cheap to reach, and a page of it could be large.
  private static final int MAX_PAGED_BYTES = 1 << 16;

  private final Vector[] columns;
  private final int[] sorted;

  /// For each column, the values of the places in `sorted` from its `pageStarts` to its `pageEnds`.
  private final @Nullable Datum[][] pages;

  private final int[] pageStarts;
  private final int[] pageEnds;
  private final int[] starts = new int[PAGE_ROWS];
  private final int[] ends = new int[PAGE_ROWS];
  private int start;
  private int end;

  ListedRows(Batch rows, int[] sorted) {
    this.columns = rows.columns().toArray(Vector[]::new);
    this.sorted = sorted;
    this.pages = new Datum[columns.length][PAGE_ROWS];
    this.pageStarts = new int[columns.length];
    this.pageEnds = new int[columns.length];
  }

  /// Moves to another group.
  GroupRows between(int from, int to) {
    start = from;
    end = to;
    return this;
  }

  @Override
  public long size() {
    return (long) end - start;
  }

  @Override
  public @Nullable Datum get(int column, long position) {
    int place = start + (int) position;
    if (place < pageStarts[column] || place >= pageEnds[column]) {
      if (end - place < MIN_PAGED_ROWS || !(columns[column] instanceof BytesVector text)) {
        return columns[column].get(sorted[place]);
      }
      pageStarts[column] = place;
      pageEnds[column] = Math.min(place + PAGE_ROWS, end);
      load(text, place, pageEnds[column] - place, pages[column]);
    }
    return pages[column][place - pageStarts[column]];
  }

  private void load(BytesVector text, int first, int count, @Nullable Datum[] page) {
    int[] offsets = text.pool().offsets();
    for (int index = 0; index < count; index++) {
      starts[index] = text.entries()[sorted[first + index]];
    }
    long bytes = 0;
    for (int index = 0; index < count; index++) {
      ends[index] = offsets[starts[index] + 1];
      starts[index] = offsets[starts[index]];
      bytes += ends[index] - starts[index];
    }
    byte[] data = text.pool().data();
    if (bytes <= MAX_PAGED_BYTES) {
      var copy = new byte[(int) bytes];
      for (int index = 0, at = 0; index < count; index++) {
        int length = ends[index] - starts[index];
        System.arraycopy(data, starts[index], copy, at, length);
        starts[index] = at;
        at += length;
        ends[index] = at;
      }
      data = copy;
    }
    for (int index = 0; index < count; index++) {
      page[index] =
          text.isNull(sorted[first + index]) ? null : new Bytes(data, starts[index], ends[index]);
    }
  }
}
