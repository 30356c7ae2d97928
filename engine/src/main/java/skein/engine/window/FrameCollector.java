package skein.engine.window;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.plan.PlanNode;
import skein.core.plan.WindowCall;
import skein.core.value.Datum;
import skein.engine.collect.CollectedColumn;
import skein.engine.collect.GroupRows;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// An aggregate that collects the rows of each frame. It lists the rows of a partition that the
/// call takes, so its time grows with the size of its results and not with that of the frames.
final class FrameCollector implements WindowFunction, GroupRows {
  private final AggregateCall call;
  private final FrameRanges frame;
  private final Tape.Cursor cursor;
  private final CollectedColumn column;
  private final MemoryAccount.Reservation reservation;

  /// For each range of the frame, its start and its end in `taken`.
  private final int[] bounds;

  private long[] taken = new long[16];
  private int takenCount;

  FrameCollector(WindowCall window, Tape tape, PlanNode.Window plan, QueryContext context) {
    call = window.asAggregate(plan.input().types());
    frame = new FrameRanges(window.frame(), tape, plan);
    cursor = tape.cursor();
    column = new CollectedColumn(call, context);
    reservation = context.memory().reservation();
    bounds = new int[2 * frame.count()];
  }

  @Override
  public void startPage(int rowCount) {}

  @Override
  public void compute(Place place, int index) {
    boolean isNew = place.row() == place.partitionStart();
    if (isNew) {
      listRows(place);
    }
    frame.moveTo(place);
    for (int bound = 0; bound < bounds.length; bound++) {
      long row = bound % 2 == 0 ? frame.start(bound / 2) : frame.end(bound / 2);
      int found = Arrays.binarySearch(taken, 0, takenCount, row);
      int position = found < 0 ? -found - 1 : found;
      isNew |= position != bounds[bound];
      bounds[bound] = position;
    }
    if (isNew) {
      column.append(this);
    } else {
      column.repeatLast();
    }
  }

  private void listRows(Place place) {
    takenCount = 0;
    for (long row = place.partitionStart(); row < place.partitionEnd(); row++) {
      int index = cursor.seek(row);
      if (CollectedColumn.takes(call, cursor.page(), index)) {
        if (takenCount == taken.length) {
          int length = VectorBuilder.checkedRowCount(2L * takenCount);
          reservation.resize((long) length * Long.BYTES);
          taken = Arrays.copyOf(taken, length);
        }
        taken[takenCount++] = row;
      }
    }
  }

  @Override
  public long size() {
    long size = 0;
    for (int start = 0; start < bounds.length; start += 2) {
      size += bounds[start + 1] - bounds[start];
    }
    return size;
  }

  @Override
  public @Nullable Datum get(int input, long position) {
    int start = 0;
    int rest = (int) position;
    for (; rest >= bounds[start + 1] - bounds[start]; start += 2) {
      rest -= bounds[start + 1] - bounds[start];
    }
    return cursor.value(taken[bounds[start] + rest], input);
  }

  @Override
  public boolean isFull() {
    return column.isFull();
  }

  @Override
  public List<Vector> results(int rowCount) {
    return List.of(column.take());
  }

  @Override
  public void release() {
    column.close();
    reservation.close();
  }
}
