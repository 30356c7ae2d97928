package skein.engine.function;

import java.util.function.Function;
import skein.core.plan.Expr;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Lets a function of arrays apply another function to their elements.
public interface NestedKernels {
  /// What computes `expression` for each row of a batch. Each result spoils the one before.
  Function<Batch, Vector> open(Expr expression);
}
