package skein.engine.kernel;

import java.util.List;
import skein.core.plan.Expr;

/// What a kernel does with its expressions for each row. It is part of the cache key, so
/// implementations are records.
sealed interface Loop permits SelectLoop, ProjectLoop, AccumulateLoop {
  /// Emits what comes before the loop, and returns the emitters of the rest.
  Emitters begin(Code code, ExprCompiler compiler, List<Expr> expressions);

  record Emitters(Runnable eachRow, Runnable afterLastRow) {}
}
