package skein.engine.window;

import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.plan.WindowCall;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// A call that ranks the current row, or picks a value from another.
final class PositionalFunction implements WindowFunction {
  private final WindowCall call;
  private final FrameRanges frame;
  private final Tape.Cursor current;
  private final Tape.Cursor other;
  private VectorBuilder values;

  PositionalFunction(WindowCall call, Tape tape, PlanNode.Window plan) {
    this.call = call;
    this.frame = new FrameRanges(call.frame(), tape, plan);
    this.current = tape.cursor();
    this.other = tape.cursor();
    this.values = new VectorBuilder(call.type(), 0);
  }

  @Override
  public void startPage(int rowCount) {
    values = new VectorBuilder(call.type(), rowCount);
  }

  @Override
  public void compute(Place place, int index) {
    long start = place.partitionStart();
    Peers peers = place.peers();
    switch (call.kind()) {
      case ROW_NUMBER -> values.appendLong(place.row() - start + 1);
      case RANK -> values.appendLong(peers.start() - start + 1);
      case DENSE_RANK -> values.appendLong(peers.number() + 1);
      case PERCENT_RANK ->
          appendShare(peers.start() - start, Math.max(1, place.partitionSize() - 1));
      case CUME_DIST -> appendShare(peers.end() - start, place.partitionSize());
      case NTILE -> tile(place);
      case LAG -> neighbor(place, -1);
      case LEAD -> neighbor(place, 1);
      case FIRST_VALUE -> pick(frameAt(place).row(0));
      case LAST_VALUE -> pick(frameAt(place).row(frame.size() - 1));
      case NTH_VALUE -> nth(place);
      case AGGREGATE -> throw new IllegalArgumentException("an aggregate has no position");
    }
  }

  @Override
  public List<Vector> results(int rowCount) {
    return List.of(values.build());
  }

  private FrameRanges frameAt(Place place) {
    frame.moveTo(place);
    return frame;
  }

  private void appendShare(long part, long whole) {
    values.appendLong(Double.doubleToRawLongBits((double) part / (double) whole));
  }

  /// The first tiles take the rows that are left over, one each.
  private void tile(Place place) {
    Long tiles = other.integer(place.partitionStart(), call.arguments().getFirst());
    if (tiles == null) {
      values.appendNull();
      return;
    }
    if (tiles <= 0) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_NTILE, "argument of ntile must be greater than zero");
    }
    long index = place.row() - place.partitionStart();
    long size = place.partitionSize() / tiles;
    long larger = place.partitionSize() % tiles;
    values.appendLong(
        1 + (index < larger * (size + 1) ? index / (size + 1) : (index - larger) / size));
  }

  private void neighbor(Place place, int direction) {
    Long offset = current.integer(place.row(), call.arguments().get(1));
    if (offset == null) {
      values.appendNull();
      return;
    }
    long row = place.row() + direction * offset;
    if (row >= place.partitionStart() && row < place.partitionEnd()) {
      pick(row);
    } else {
      current.copy(place.row(), call.arguments().get(2), values);
    }
  }

  private void nth(Place place) {
    Long number = current.integer(place.row(), call.arguments().get(1));
    if (number != null && number <= 0) {
      throw SqlError.of(
          SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE,
          "argument of nth_value must be greater than zero");
    }
    pick(number == null ? -1 : frameAt(place).row(number - 1));
  }

  private void pick(long row) {
    if (row < 0) {
      values.appendNull();
    } else {
      other.copy(row, call.arguments().getFirst(), values);
    }
  }
}
