package skein.engine.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.engine.pipeline.Turns;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// Runs one loop for one worker, with the leanest kernel that suits the batches seen so far.
final class KernelRunner {
  private static final int GROWTH = 16;

  private final Loop loop;
  private final Shape shape;
  private final Frame frame;
  private final int[] inputs;
  private final int[] numericInputs;
  private final BitSet nullableInputs = new BitSet();
  private final List<OutlinedPart> parts = new ArrayList<>();
  private int rowsPerTurn = 1;
  private boolean wideNumerics;
  private @Nullable Kernel kernel;

  KernelRunner(Loop loop, Shape shape) {
    this.loop = loop;
    this.shape = shape;
    Object[] parameters = shape.newParameters();
    for (Object parameter : parameters) {
      if (parameter instanceof OutlinedPart part) {
        parts.add(part);
      }
    }
    this.frame = new Frame(parameters);
    this.inputs = shape.inputs();
    this.numericInputs = shape.numericInputs();
    this.wideNumerics = shape.hasWideConstant();
  }

  /// @param batch at most [skein.core.settings.Settings#MAX_BATCH_ROWS] rows
  void run(Batch batch, Object... targets) {
    point(batch, targets);
    if (shape.mayBeSlow()) {
      runInTurns(batch.rowCount());
    } else {
      runRows(0, batch.rowCount());
    }
  }

  void point(Batch batch, Object[] targets) {
    adaptTo(batch);
    frame.point(batch, targets);
    parts.forEach(part -> part.point(batch));
  }

  void runRows(int from, int to) {
    int reached = kernel().run(frame, from, to);
    if (reached < to) {
      widen();
      kernel().run(frame, reached, to);
    }
  }

  /// Runs as many rows at once as the last ones suggest will fit in a turn.
  private void runInTurns(int rowCount) {
    for (int from = 0; from < rowCount; ) {
      int count = Math.min(rowsPerTurn, rowCount - from);
      long start = System.nanoTime();
      runRows(from, from + count);
      long fitting = count * Turns.TURN_NANOS / Math.max(1, System.nanoTime() - start);
      rowsPerTurn = Math.clamp(fitting, 1, Math.min(GROWTH * rowsPerTurn, Settings.MAX_BATCH_ROWS));
      from += count;
      Turns.giveWay(shape.cancellation());
    }
  }

  private void adaptTo(Batch batch) {
    for (int input : inputs) {
      if (batch.column(input).nulls() != null && !nullableInputs.get(input)) {
        nullableInputs.set(input);
        kernel = null;
      }
    }
    for (int input : numericInputs) {
      if (!wideNumerics && ((FixedVector) batch.column(input)).highs() != null) {
        widen();
      }
    }
  }

  private void widen() {
    wideNumerics = true;
    kernel = null;
  }

  private Kernel kernel() {
    if (kernel == null) {
      Set<Integer> nullable = nullableInputs.stream().boxed().collect(Collectors.toSet());
      kernel =
          Kernels.get(
              new KernelKey(loop, shape.expressions(), nullable, wideNumerics),
              shape.parameterPositions());
    }
    return kernel;
  }
}
