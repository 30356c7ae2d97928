/// Runs the slices that a query has in one process, and connects their motions. Coordinators and
/// segments do this alike, and differ only in the [skein.segment.slice.LocalData] they offer.
@NullMarked
package skein.segment.slice;

import org.jspecify.annotations.NullMarked;
