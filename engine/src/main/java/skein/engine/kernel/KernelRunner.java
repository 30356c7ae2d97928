package skein.engine.kernel;

import java.util.BitSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// Runs one loop for one worker, with the leanest kernel that suits the batches seen so far.
final class KernelRunner {
  private final Loop loop;
  private final Shape shape;
  private final Frame frame;
  private final int[] inputs;
  private final int[] numericInputs;
  private final BitSet nullableInputs = new BitSet();
  private boolean wideNumerics;
  private @Nullable Kernel kernel;

  KernelRunner(Loop loop, Shape shape) {
    this.loop = loop;
    this.shape = shape;
    this.frame = new Frame(shape.newParameters());
    this.inputs = shape.inputs();
    this.numericInputs = shape.numericInputs();
    this.wideNumerics = shape.hasWideConstant();
  }

  /// @param batch at most [skein.core.settings.Settings#MAX_BATCH_ROWS] rows
  void run(Batch batch, Object... targets) {
    adaptTo(batch);
    frame.point(batch, targets);
    int reached = kernel().run(frame, 0, batch.rowCount());
    if (reached < batch.rowCount()) {
      widen();
      kernel().run(frame, reached, batch.rowCount());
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
