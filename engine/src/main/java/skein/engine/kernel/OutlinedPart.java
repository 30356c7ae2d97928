package skein.engine.kernel;

import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;
import skein.engine.vector.Batch;

/// Computes a part that the [Outliner] cut out, a row at a time, for one worker's kernel.
final class OutlinedPart {
  private final KernelRunner runner;
  private final OutputColumn output;
  private final Object[] targets;

  OutlinedPart(Shape shape) {
    runner = new KernelRunner(new ProjectLoop(), shape);
    output = new OutputColumn(shape.expressions().getFirst().type());
    targets = new Object[] {output};
  }

  void point(Batch batch) {
    output.reset(batch.rowCount());
    runner.point(batch, targets);
  }

  @Nullable Datum evaluate(int row) {
    runner.runRows(row, row + 1);
    return output.toVector().get(row);
  }
}
