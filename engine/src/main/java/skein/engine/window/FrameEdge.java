package skein.engine.window;

import com.google.common.math.LongMath;
import java.util.List;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall.Bound;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.sort.RowOrder;

/// One end of a frame. It never moves back.
final class FrameEdge {
  private final Bound bound;
  private final boolean isEnd;
  private final Peers groups;
  private final Tape.Cursor keys;
  private final Tape.Cursor limits;
  private final PlanNode.Window plan;
  private final List<SqlType> types;
  private long position;

  FrameEdge(Bound bound, boolean isEnd, Tape tape, PlanNode.Window plan) {
    this.bound = bound;
    this.isEnd = isEnd;
    this.groups = new Peers(tape);
    this.keys = tape.cursor();
    this.limits = tape.cursor();
    this.plan = plan;
    this.types = plan.input().types();
  }

  /// The frame's first row, or the one after its last.
  long at(Place place) {
    long found =
        switch (bound) {
          case Bound.Unbounded _ -> isEnd ? place.partitionEnd() : place.partitionStart();
          case Bound.Rows(long offset) ->
              LongMath.saturatedAdd(place.row() + (isEnd ? 1 : 0), offset);
          case Bound.Groups(long offset) -> inGroups(place, offset);
          case Bound.Range range -> inRange(place, range);
        };
    position = Math.clamp(found, place.partitionStart(), place.partitionEnd());
    return position;
  }

  private long inGroups(Place place, long offset) {
    long wanted = LongMath.saturatedAdd(place.peers().number(), offset);
    if (wanted < 0) {
      return place.partitionStart();
    }
    Peers found = offset == 0 ? place.peers() : groups;
    found.moveTo(place, wanted);
    return isEnd || found.number() < wanted ? found.end() : found.start();
  }

  /// A NULL key has a NULL limit, and so finds its peers.
  private long inRange(Place place, Bound.Range range) {
    SortKey order = plan.order().getFirst();
    TypeKind kind = types.get(range.key()).kind();
    int limitRow = limits.seek(place.row());
    long next = Math.max(position, place.partitionStart());
    for (; next < place.partitionEnd(); next++) {
      int keyRow = keys.seek(next);
      int side =
          RowOrder.compare(
              order,
              kind,
              keys.page().column(range.key()),
              keyRow,
              limits.page().column(range.limit()),
              limitRow);
      if (isEnd ? side > 0 : side >= 0) {
        break;
      }
    }
    return next;
  }
}
