/// SQL types, and how the values of each are held.
@NullMarked
package skein.core.type;

import org.jspecify.annotations.NullMarked;
