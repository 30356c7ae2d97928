/// The stash: small writes, which would make tiny files, are kept in the log and in memory until
/// there are enough of them for a part.
@NullMarked
package skein.storage.stash;

import org.jspecify.annotations.NullMarked;
