/// Errors as users see them: a SQLSTATE, a cause and, where it helps, a position and a hint.
@NullMarked
package skein.core.error;

import org.jspecify.annotations.NullMarked;
