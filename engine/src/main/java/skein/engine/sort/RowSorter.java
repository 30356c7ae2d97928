package skein.engine.sort;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.Turns;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Sorts rows without comparing them. Each key is read as a series of 64-bit words; rows are radix
/// sorted by the first word, and only runs that tie go on to the next.
public final class RowSorter {
  /// The memory that sorting takes beside the rows.
  static final int SCRATCH_BYTES_PER_ROW = 2 * (Long.BYTES + Integer.BYTES);

  /// Text gives seven bytes to a word, and in the eighth how many are left.
  private static final int BYTES_PER_WORD = 7;

  private static final int NULL_STEP = -1;
  private static final int TIES_PER_TURN = 64;

  /// Rows that are equal up to the word `step` of the key `key`.
  private record Tie(int from, int to, int key, int step) {}

  private final Batch rows;
  private final List<SqlType> types;
  private final List<SortKey> keys;
  private final WordSorter sorter;
  private final Deque<Tie> ties = new ArrayDeque<>();

  private RowSorter(Batch rows, List<SqlType> types, List<SortKey> keys) {
    this.rows = withOrderKeys(rows, types, keys);
    this.types = types;
    this.keys = keys;
    this.sorter = new WordSorter(rows.rowCount());
  }

  private static Batch withOrderKeys(Batch rows, List<SqlType> types, List<SortKey> keys) {
    var columns = new ArrayList<>(rows.columns());
    for (SortKey key : keys) {
      TypeKind kind = types.get(key.column()).kind();
      if (kind.isNested() && rows.column(key.column()) instanceof BytesVector values) {
        columns.set(key.column(), values.keys(kind, 0, rows.rowCount()));
      }
    }
    return new Batch(rows.rowCount(), columns);
  }

  /// The row numbers in sorted order. Equal rows keep theirs.
  public static int[] order(Batch rows, List<SqlType> types, List<SortKey> keys) {
    return order(rows, types, keys, new Cancellation());
  }

  public static int[] order(
      Batch rows, List<SqlType> types, List<SortKey> keys, Cancellation cancellation) {
    var rowSorter = new RowSorter(rows, types, keys);
    rowSorter.startKey(0, rows.rowCount(), 0);
    for (int broken = 0; !rowSorter.ties.isEmpty(); broken++) {
      if (broken % TIES_PER_TURN == 0) {
        Turns.giveWay(cancellation);
      }
      rowSorter.breakTie(rowSorter.ties.pop());
    }
    return rowSorter.sorter.order();
  }

  private void startKey(int from, int to, int key) {
    if (to - from > 1 && key < keys.size()) {
      boolean nullable = rows.column(keys.get(key).column()).nulls() != null;
      ties.push(new Tie(from, to, key, nullable ? NULL_STEP : 0));
    }
  }

  private void breakTie(Tie tie) {
    SortKey key = keys.get(tie.key());
    Vector column = rows.column(key.column());
    TypeKind kind = types.get(key.column()).kind();
    long[] words = sorter.words();
    int[] order = sorter.order();
    boolean reversed = tie.step() == NULL_STEP ? key.nullsFirst() : key.descending();
    for (int i = tie.from(); i < tie.to(); i++) {
      words[i] = word(kind, column, order[i], tie.step()) ^ (reversed ? -1 : 0);
    }
    sorter.sort(tie.from(), tie.to());
    int start = tie.from();
    while (start < tie.to()) {
      int end = start + 1;
      while (end < tie.to() && words[end] == words[start]) {
        end++;
      }
      if (end - start > 1 && hasWordAfter(kind, column, order[start], tie.step())) {
        ties.push(new Tie(start, end, tie.key(), tie.step() + 1));
      } else {
        startKey(start, end, tie.key() + 1);
      }
      start = end;
    }
  }

  private static long word(TypeKind kind, Vector column, int row, int step) {
    if (step == NULL_STEP) {
      return column.isNull(row) ? 1 : 0;
    }
    return switch (column) {
      case BytesVector text -> textWord(text.bytes(row), step * BYTES_PER_WORD);
      case FixedVector fixed -> {
        Int128 key = ValueOrder.key(kind, fixed.wide(row));
        if (!hasTwoWords(kind, fixed)) {
          yield key.low();
        }
        yield step == 0 ? key.high() : key.low() ^ Long.MIN_VALUE;
      }
    };
  }

  private static long textWord(Bytes text, int start) {
    int left = text.length() - start;
    long word = 0;
    for (int i = 0; i < BYTES_PER_WORD; i++) {
      word = word << Byte.SIZE | (i < left ? text.at(start + i) & 0xFF : 0);
    }
    return (word << Byte.SIZE | Math.min(left, BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
  }

  private static boolean hasTwoWords(TypeKind kind, FixedVector column) {
    return kind == TypeKind.INTERVAL || column.highs() != null;
  }

  private static boolean hasWordAfter(TypeKind kind, Vector column, int row, int step) {
    if (step == NULL_STEP) {
      return !column.isNull(row);
    }
    return switch (column) {
      case BytesVector text -> text.bytes(row).length() > (step + 1) * BYTES_PER_WORD;
      case FixedVector fixed -> step == 0 && hasTwoWords(kind, fixed);
    };
  }
}
