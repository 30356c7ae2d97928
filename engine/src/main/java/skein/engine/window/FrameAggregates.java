package skein.engine.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import skein.core.plan.AggregateCall;
import skein.core.plan.PlanNode;
import skein.core.plan.WindowCall;
import skein.core.type.SqlType;
import skein.engine.kernel.Accumulation;
import skein.engine.pipeline.QueryContext;
import skein.engine.state.GroupStates;
import skein.engine.state.Results;
import skein.engine.state.StateLayout;
import skein.engine.vector.Vector;

/// The aggregates that share a frame.
final class FrameAggregates implements WindowFunction {
  private final FrameRanges frame;
  private final SlidingFold[] folds;
  private final GroupStates states;

  FrameAggregates(List<WindowCall> calls, Tape tape, PlanNode.Window plan, QueryContext context) {
    List<SqlType> types = plan.input().types();
    var aggregates = new ArrayList<AggregateCall>();
    for (WindowCall call : calls) {
      aggregates.add(call.asAggregate(types));
    }
    var layout = new StateLayout(aggregates, _ -> true);
    var accumulation = new Accumulation(layout, context);
    frame = new FrameRanges(calls.getFirst().frame(), tape, plan);
    folds = new SlidingFold[frame.count()];
    Arrays.setAll(folds, _ -> new SlidingFold(tape, layout, accumulation));
    states = new GroupStates(layout);
  }

  @Override
  public void startPage(int rowCount) {
    states.clear(rowCount);
  }

  @Override
  public void compute(Place place, int index) {
    frame.moveTo(place);
    for (int range = 0; range < folds.length; range++) {
      if (frame.start(range) < frame.end(range)) {
        folds[range].fold(frame.start(range), frame.end(range), states, index);
      }
    }
  }

  @Override
  public List<Vector> results(int rowCount) {
    return Results.of(states, 0, rowCount);
  }
}
