/// Single values, their order and their text. A value does not know its type: the column or
/// expression that holds it does.
@NullMarked
package skein.core.value;

import org.jspecify.annotations.NullMarked;
