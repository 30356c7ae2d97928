/// Row ids, and sets of them. Deletes and locks name rows by id and not by place, so a rewrite
/// moves rows without touching either.
@NullMarked
package skein.storage.rowid;

import org.jspecify.annotations.NullMarked;
