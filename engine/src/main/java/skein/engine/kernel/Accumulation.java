package skein.engine.kernel;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.engine.pipeline.QueryContext;
import skein.engine.state.GroupStates;
import skein.engine.state.StateLayout;
import skein.engine.vector.Batch;

/// The aggregates of one GROUP BY, ready to take rows. Their arguments are computed and folded in
/// one loop. Workers share it, and each opens its own [Accumulator].
public final class Accumulation {
  private record Stage(AccumulateLoop loop, Shape shape) {}

  private final List<Stage> stages = new ArrayList<>();
  private final List<AggregateCall> summaries;
  private final List<Projection> summarized;

  public Accumulation(StateLayout layout, QueryContext context) {
    summaries = layout.summaries();
    summarized = summaries.stream().map(call -> new Projection(call.arguments(), context)).toList();
    List<List<StateLayout.Word>> runs = Kernels.split(layout.words(), StateLayout.Word::argument);
    int firstWord = StateLayout.FIRST_FOLD_WORD;
    for (List<StateLayout.Word> run :
        runs.isEmpty() && layout.wordsPerGroup() > 0
            ? List.of(List.<StateLayout.Word>of())
            : runs) {
      var loop =
          new AccumulateLoop(
              layout.wordsPerGroup(), firstWord, run.stream().map(StateLayout.Word::fold).toList());
      List<Expr> arguments = run.stream().map(StateLayout.Word::argument).toList();
      stages.add(new Stage(loop, new Shape(arguments, Surroundings.of(context))));
      firstWord += run.size();
    }
  }

  public Accumulator open() {
    return new Accumulator();
  }

  /// One worker's use of an accumulation.
  public final class Accumulator {
    private final List<KernelRunner> runners =
        stages.stream().map(stage -> new KernelRunner(stage.loop(), stage.shape())).toList();
    private final List<Projection.Projector> projectors =
        summarized.stream().map(Projection::open).toList();

    private Accumulator() {}

    /// Folds each row into the state of the group that `groups` names for it.
    public void accumulate(Batch batch, int[] groups, GroupStates states) {
      for (KernelRunner runner : runners) {
        runner.run(batch, states, groups);
      }
      for (int index = 0; index < projectors.size(); index++) {
        Batch arguments = projectors.get(index).project(batch);
        if (summaries.get(index).takesStates()) {
          states.summaries(index).addStates(arguments, groups);
        } else {
          states.summaries(index).add(arguments, groups);
        }
      }
    }
  }
}
