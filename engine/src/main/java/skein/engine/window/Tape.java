package skein.engine.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.sort.RowOrder;
import skein.engine.spill.Allowance;
import skein.engine.spill.SpillFile;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.VectorBuilder;

/// Sorted rows by position, read from their source as far as cursors ask. Pages that outgrow memory
/// go to disk. For one thread.
public final class Tape implements AutoCloseable {
  /// How a row differs from the one before it.
  static final int PEER = 0;

  static final int NEW_GROUP = 1;
  public static final int NEW_PARTITION = 2;

  /// Some rows, in memory or on disk. A last column tells how each differs from the one before.
  private record Page(
      @Nullable Batch held, SpillFile.@Nullable Page spilled, long bytes, long end) {}

  private final BatchSource.Reader source;
  private final RowOrder partitions;
  private final RowOrder peers;
  private final Cancellation cancellation;
  private final Allowance allowance;
  private final SpillFile file;
  private final TreeMap<Long, Page> pages = new TreeMap<>();
  private @Nullable Batch last;
  private long heldBytes;
  private long length;
  private boolean hasEnded;

  public Tape(BatchSource sorted, RowOrder partitions, RowOrder peers, QueryContext context) {
    this.source = sorted.open();
    this.partitions = partitions;
    this.peers = peers;
    this.cancellation = context.cancellation();
    this.allowance = new Allowance(context, 0);
    this.file = new SpillFile(context);
  }

  public boolean has(long row) {
    while (row >= length && !hasEnded) {
      Batch next = source.next();
      hasEnded = next == null;
      if (next != null && next.rowCount() > 0) {
        append(next.copy());
      }
    }
    return row < length;
  }

  private void append(Batch rows) {
    var steps = new long[rows.rowCount()];
    steps[0] = last == null ? NEW_PARTITION : step(last, last.rowCount() - 1, rows, 0);
    for (int row = 1; row < steps.length; row++) {
      steps[row] = step(rows, row - 1, rows, row);
    }
    var columns = new ArrayList<>(rows.columns());
    columns.add(FixedVector.of(steps));
    last = new Batch(steps.length, columns);
    long bytes = last.sizeBytes();
    long end = length + steps.length;
    if (allowance.covers(heldBytes + bytes)) {
      heldBytes += bytes;
      pages.put(length, new Page(last, null, bytes, end));
    } else {
      pages.put(length, new Page(null, file.write(last), 0, end));
    }
    length = end;
  }

  private int step(Batch before, int beforeRow, Batch rows, int row) {
    if (partitions.compare(before, beforeRow, rows, row) != 0) {
      return NEW_PARTITION;
    }
    return peers.compare(before, beforeRow, rows, row) != 0 ? NEW_GROUP : PEER;
  }

  /// No cursor will go before `row` again.
  public void forgetBefore(long row) {
    while (!pages.isEmpty() && pages.firstEntry().getValue().end() <= row) {
      heldBytes -= pages.pollFirstEntry().getValue().bytes();
    }
  }

  public Cursor cursor() {
    return new Cursor();
  }

  @Override
  public void close() {
    allowance.close();
    file.close();
  }

  /// Holds the page of the row that it was last asked for.
  public final class Cursor {
    private Batch page = new Batch(0, List.of());
    private long[] steps = {};
    private long first;

    /// Moves to a row that exists, and returns its number in the [#page].
    public int seek(long row) {
      if (row < first || row >= first + page.rowCount()) {
        Turns.giveWay(cancellation);
        Map.Entry<Long, Page> entry = requireNonNull(pages.floorEntry(row));
        Page found = entry.getValue();
        first = entry.getKey();
        page = found.held() != null ? found.held() : file.read(requireNonNull(found.spilled()));
        steps = ((FixedVector) page.columns().getLast()).values();
      }
      return (int) (row - first);
    }

    public Batch page() {
      return page;
    }

    /// The first row after `row` that differs from the one before it by at least `step`, or the
    /// tape's end.
    public long nextBreak(long row, int step) {
      long next = row + 1;
      while (has(next)) {
        int index = seek(next);
        if (steps[index] >= step) {
          break;
        }
        next++;
      }
      return next;
    }

    /// Appends a row's value of `column` to `into`.
    void copy(long row, int column, VectorBuilder into) {
      int index = seek(row);
      into.append(page.column(column), index, index + 1);
    }

    public @Nullable Datum value(long row, int column) {
      int index = seek(row);
      return page.column(column).get(index);
    }

    /// A row's value of an integer column.
    @Nullable Long integer(long row, int column) {
      int index = seek(row);
      var values = (FixedVector) page.column(column);
      return values.isNull(index) ? null : values.values()[index];
    }
  }
}
