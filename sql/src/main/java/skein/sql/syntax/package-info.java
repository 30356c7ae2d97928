/// Statements as they were written, before any name is looked up. Names are already folded to lower
/// case, and each node that can be at fault knows its position.
@NullMarked
package skein.sql.syntax;

import org.jspecify.annotations.NullMarked;
