/// Plan hints, in the syntax of pg_hint_plan. The planner's passes ask [skein.sql.hint.Hints] at
/// each choice, which thereby learns what to warn of. A hint never changes a result.
@NullMarked
package skein.sql.hint;

import org.jspecify.annotations.NullMarked;
