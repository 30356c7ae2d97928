/// Columns in memory. There are only two layouts, integers and bytes, so that code which moves,
/// hashes or sorts values is written twice and not once for each type.
@NullMarked
package skein.engine.vector;

import org.jspecify.annotations.NullMarked;
