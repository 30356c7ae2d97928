/// Shows a reader the rows that it may see, as row groups over the stored ones.
@NullMarked
package skein.storage.read;

import org.jspecify.annotations.NullMarked;
