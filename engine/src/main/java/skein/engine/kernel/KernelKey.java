package skein.engine.kernel;

import java.util.List;
import java.util.Set;
import skein.core.plan.Expr;

/// All that a kernel's code depends on.
///
/// @param expressions those of a [Shape]
/// @param nullableInputs the input columns that may hold NULLs
/// @param wideNumerics whether numerics are computed in 128 bits
record KernelKey(
    Loop loop, List<Expr> expressions, Set<Integer> nullableInputs, boolean wideNumerics) {}
