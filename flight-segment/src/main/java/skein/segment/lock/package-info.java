/// Table locks, the waits for locks of every kind, and the search for deadlocks among all segments.
@NullMarked
package skein.segment.lock;

import org.jspecify.annotations.NullMarked;
