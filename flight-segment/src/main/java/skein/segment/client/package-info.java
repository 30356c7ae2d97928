/// What can be asked of a segment, by a coordinator or by another segment, in the same process or
/// over Flight.
@NullMarked
package skein.segment.client;

import org.jspecify.annotations.NullMarked;
