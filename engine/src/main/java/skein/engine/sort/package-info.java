/// ORDER BY: sorting rows in memory, keeping only the first few, and merging sorted streams.
@NullMarked
package skein.engine.sort;

import org.jspecify.annotations.NullMarked;
