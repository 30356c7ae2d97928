/// The text of EXPLAIN and EXPLAIN ANALYZE. It is made from the very plan that the segments get.
@NullMarked
package skein.sql.explain;

import org.jspecify.annotations.NullMarked;
