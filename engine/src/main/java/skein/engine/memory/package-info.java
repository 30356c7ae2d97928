/// Accounting of large allocations, so that one query fails before the process does.
@NullMarked
package skein.engine.memory;

import org.jspecify.annotations.NullMarked;
