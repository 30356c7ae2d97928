package skein.engine.window;

import skein.core.plan.PlanNode;
import skein.core.plan.WindowCall;

/// The rows of a frame, as up to three ranges in order: an exclusion cuts the frame in two, and may
/// leave the current row between. No end of a range ever moves back.
final class FrameRanges {
  private final FrameEdge start;
  private final FrameEdge end;
  private final WindowCall.Exclusion exclusion;
  private final long[] starts;
  private final long[] ends;

  FrameRanges(WindowCall.Frame frame, Tape tape, PlanNode.Window plan) {
    start = new FrameEdge(frame.start(), false, tape, plan);
    end = new FrameEdge(frame.end(), true, tape, plan);
    exclusion = frame.exclusion();
    starts = new long[exclusion == WindowCall.Exclusion.NO_OTHERS ? 1 : 3];
    ends = new long[starts.length];
  }

  void moveTo(Place place) {
    long first = start.at(place);
    long last = end.at(place);
    if (exclusion == WindowCall.Exclusion.NO_OTHERS) {
      set(0, first, last);
      return;
    }
    long row = place.row();
    boolean cutsPeers = exclusion != WindowCall.Exclusion.CURRENT_ROW;
    set(0, first, Math.min(last, cutsPeers ? place.peers().start() : row));
    set(
        1,
        Math.max(first, row),
        Math.min(last, exclusion == WindowCall.Exclusion.TIES ? row + 1 : row));
    set(2, Math.max(first, cutsPeers ? place.peers().end() : row + 1), last);
  }

  private void set(int range, long from, long to) {
    starts[range] = from;
    ends[range] = Math.max(from, to);
  }

  int count() {
    return starts.length;
  }

  long start(int range) {
    return starts[range];
  }

  long end(int range) {
    return ends[range];
  }

  long size() {
    long size = 0;
    for (int range = 0; range < starts.length; range++) {
      size += ends[range] - starts[range];
    }
    return size;
  }

  /// The frame's row with the number `index`, counted from 0, or -1 if it has none.
  long row(long index) {
    long rest = index;
    for (int range = 0; rest >= 0 && range < starts.length; range++) {
      if (rest < ends[range] - starts[range]) {
        return starts[range] + rest;
      }
      rest -= ends[range] - starts[range];
    }
    return -1;
  }
}
