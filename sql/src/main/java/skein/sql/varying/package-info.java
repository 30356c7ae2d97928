/// Lets a plan be used again with other literals and parameters.
///
/// While a statement is compiled, each value that comes from one of them is a
/// [skein.sql.varying.Varying]. A [skein.sql.varying.Trace] notes all that is computed from such
/// values, and each decision that is taken on them. Its [skein.sql.varying.Recipe] repeats the
/// computations for another execution: if all decisions come out the same, compiling would take the
/// same course, and the plan holds with the new values put in.
///
/// Code that knows nothing of this is still right, because reading a value is such a decision.
@NullMarked
package skein.sql.varying;

import org.jspecify.annotations.NullMarked;
