/// A segment: the process that holds shards, runs slices over them and takes part in commits.
/// [skein.segment.SegmentServer] starts one, and a coordinator drives them all through a
/// [skein.segment.dispatch.Dispatcher].
@NullMarked
package skein.segment;

import org.jspecify.annotations.NullMarked;
