package skein.engine.window;

import java.util.stream.IntStream;
import skein.core.settings.Settings;
import skein.engine.kernel.Accumulation;
import skein.engine.state.GroupStates;
import skein.engine.state.StateLayout;

/// The aggregates of a range that slides forward, at a constant cost for each row and without ever
/// subtracting. The range is a *front*, whose suffixes are known, and a *back* that only grows.
/// When the front is used up, the back becomes the next front.
///
/// The suffixes of single rows are kept for only one chunk of the front at a time.
final class SlidingFold {
  private static final int CHUNK_ROWS = 1024;

  private final RowStates entering;
  private final RowStates leaving;
  private final GroupStates back;

  /// For each chunk of the front, its rows and all later ones.
  private final GroupStates chunkSuffixes;

  private final GroupStates rowSuffixes;
  private long frontStart;
  private long backStart;
  private long backEnd;
  private int knownChunk;

  SlidingFold(Tape tape, StateLayout layout, Accumulation accumulation) {
    entering = new RowStates(tape, layout, accumulation);
    leaving = new RowStates(tape, layout, accumulation);
    back = new GroupStates(layout);
    back.ensureGroups(1);
    chunkSuffixes = new GroupStates(layout);
    rowSuffixes = new GroupStates(layout);
  }

  /// Folds the rows from `start` up to `end` into a group of `into`.
  void fold(long start, long end, GroupStates into, int group) {
    if (start >= backEnd) {
      back.clear(1);
      backStart = start;
      backEnd = start;
    } else if (start > backStart) {
      turnBackIntoFront(start);
    }
    for (; backEnd < end; backEnd++) {
      entering.fold(backEnd, back, 0);
    }
    if (start < backStart) {
      int chunk = (int) ((start - frontStart) / CHUNK_ROWS);
      if (chunk != knownChunk) {
        computeRowSuffixes(chunk);
      }
      into.merge(rowSuffixes, (int) ((start - frontStart) % CHUNK_ROWS), group);
    }
    into.merge(back, 0, group);
  }

  private void turnBackIntoFront(long start) {
    frontStart = start;
    backStart = backEnd;
    back.clear(1);
    knownChunk = -1;
    int chunks = Math.toIntExact(Math.ceilDiv(backStart - frontStart, CHUNK_ROWS));
    chunkSuffixes.clear(chunks + 1);
    for (long row = frontStart + CHUNK_ROWS; row < backStart; row++) {
      leaving.fold(row, chunkSuffixes, (int) ((row - frontStart) / CHUNK_ROWS));
    }
    for (int chunk = chunks - 2; chunk > 0; chunk--) {
      chunkSuffixes.merge(chunkSuffixes, chunk + 1, chunk);
    }
  }

  private void computeRowSuffixes(int chunk) {
    long first = frontStart + (long) chunk * CHUNK_ROWS;
    int count = (int) Math.min(CHUNK_ROWS, backStart - first);
    rowSuffixes.clear(count + 1);
    rowSuffixes.merge(chunkSuffixes, chunk + 1, count);
    for (int index = count - 1; index >= 0; index--) {
      leaving.fold(first + index, rowSuffixes, index);
      rowSuffixes.merge(rowSuffixes, index + 1, index);
    }
    knownChunk = chunk;
  }

  /// A cursor that has a state for each row of its page.
  private static final class RowStates {
    private static final int[] OWN_GROUPS = IntStream.range(0, Settings.MAX_BATCH_ROWS).toArray();

    private final Tape.Cursor cursor;
    private final Accumulation.Accumulator accumulator;
    private final GroupStates states;
    private long first = -1;

    RowStates(Tape tape, StateLayout layout, Accumulation accumulation) {
      cursor = tape.cursor();
      accumulator = accumulation.open();
      states = new GroupStates(layout);
    }

    void fold(long row, GroupStates into, int group) {
      int index = cursor.seek(row);
      if (first != row - index) {
        first = row - index;
        states.clear(cursor.page().rowCount());
        accumulator.accumulate(cursor.page(), OWN_GROUPS, states);
      }
      into.merge(states, index, group);
    }
  }
}
