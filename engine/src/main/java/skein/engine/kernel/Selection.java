package skein.engine.kernel;

import java.util.List;
import skein.core.plan.Expr;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// A condition, ready to pick rows. Workers share it, and each opens its own [Selector].
public final class Selection {
  private final Shape shape;

  public Selection(Expr condition, QueryContext context) {
    shape = new Shape(List.of(condition), Surroundings.of(context));
  }

  public Selector open() {
    return new Selector(new KernelRunner(new SelectLoop(), shape));
  }

  /// One worker's use of a selection.
  public static final class Selector {
    private final KernelRunner runner;
    private final int[] fill = new int[1];

    private Selector(KernelRunner runner) {
      this.runner = runner;
    }

    /// Puts the rows for which the condition is true into `selected`, in order, and returns how
    /// many.
    public int select(Batch batch, int[] selected) {
      fill[0] = 0;
      runner.run(batch, selected, fill);
      return fill[0];
    }
  }
}
