/// Makes the final plan from distributed nodes: only the columns that are read, named by position,
/// with runtime filters tied to their scans, in slices.
@NullMarked
package skein.sql.slice;

import org.jspecify.annotations.NullMarked;
