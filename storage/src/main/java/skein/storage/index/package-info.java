/// Indexes of immutable rows. An index is the sorted keys of one part in pages, under a directory
/// of each page's first and last key: a B-tree that never has to split. A hash index is the same
/// over the keys' hashes, which is smaller where keys are long.
///
/// An index is derived from its part and is not logged. One that is missing is built when it is
/// first needed.
@NullMarked
package skein.storage.index;

import org.jspecify.annotations.NullMarked;
