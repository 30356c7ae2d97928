/// Converts batches to and from Arrow: in the types that clients expect
/// ([skein.engine.arrow.ArrowTypes], [skein.engine.arrow.ArrowBatches]), and bit for bit between
/// processes ([skein.engine.arrow.MotionBatches]). Every conversion copies, so neither side holds
/// on to the other's memory.
@NullMarked
package skein.engine.arrow;

import org.jspecify.annotations.NullMarked;
