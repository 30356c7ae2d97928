/// GROUP BY. Each worker aggregates into a table of its own, and the tables are merged at the end.
@NullMarked
package skein.engine.aggregate;

import org.jspecify.annotations.NullMarked;
