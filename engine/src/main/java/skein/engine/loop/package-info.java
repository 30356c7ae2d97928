/// Runs a part of a plan over and over: for each step of a recursive query, or for each outer row
/// of a subquery that is no join.
@NullMarked
package skein.engine.loop;

import org.jspecify.annotations.NullMarked;
