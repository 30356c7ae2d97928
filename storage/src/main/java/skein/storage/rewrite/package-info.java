/// Replaces committed rows by the same rows in new parts: flushes, merges, vacuums, sorts and moves
/// between tiers. No snapshot sees a difference, and no reader or writer waits.
@NullMarked
package skein.storage.rewrite;

import org.jspecify.annotations.NullMarked;
