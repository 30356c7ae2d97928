/// Parts: immutable runs of row groups, their file format, and the cache of their decoded blocks.
/// `docs/formats.md` lists the bytes.
@NullMarked
package skein.storage.part;

import org.jspecify.annotations.NullMarked;
