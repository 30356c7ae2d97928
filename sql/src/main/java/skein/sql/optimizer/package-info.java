/// From Calcite's algebra to a distributed plan. [skein.sql.optimizer.Optimizer] runs the passes:
///
/// 1. `rewrite` removes subqueries and pushes filters down, on Calcite's algebra;
/// 2. `Lowering` turns that into `logical` nodes, folding constants and having `joins` order each
///    group of joins by the estimates of `estimate`;
/// 3. `distribution` adds motions;
/// 4. `slice` drops unused columns, places runtime filters and cuts the plan into slices.
@NullMarked
package skein.sql.optimizer;

import org.jspecify.annotations.NullMarked;
