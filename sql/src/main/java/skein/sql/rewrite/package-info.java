/// Rewrites on Calcite's algebra that need no statistics: subqueries become joins, set operations
/// and DISTINCT aggregates become plain aggregates, and filters move down.
@NullMarked
package skein.sql.rewrite;

import org.jspecify.annotations.NullMarked;
