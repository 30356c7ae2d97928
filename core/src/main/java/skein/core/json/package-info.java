/// The JSON in which catalog records are stored and plans travel.
@NullMarked
package skein.core.json;

import org.jspecify.annotations.NullMarked;
