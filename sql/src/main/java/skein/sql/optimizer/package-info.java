/// From Calcite's algebra to a distributed plan. [skein.sql.optimizer.Optimizer] runs the passes.
@NullMarked
package skein.sql.optimizer;

import org.jspecify.annotations.NullMarked;
