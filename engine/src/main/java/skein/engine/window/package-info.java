/// Window functions. Rows are sorted by partition and order, and laid on a tape that spills. Each
/// function then walks the tape with cursors of its own, so no partition has to fit in memory.
///
/// Rows are named by their position on the tape, and a range leaves its end out.
@NullMarked
package skein.engine.window;

import org.jspecify.annotations.NullMarked;
