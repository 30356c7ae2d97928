/// Scalar expressions while a plan is being made. They are the engine's own [skein.core.plan.Expr],
/// except that an input's index names a column of the whole statement, so an expression stays valid
/// wherever it is moved.
@NullMarked
package skein.sql.expression;

import org.jspecify.annotations.NullMarked;
