/// A coordinator's side of the segments' protocol: it starts a plan's slices where they belong, and
/// drives a transaction through prepare, commit and finish.
@NullMarked
package skein.segment.dispatch;

import org.jspecify.annotations.NullMarked;
