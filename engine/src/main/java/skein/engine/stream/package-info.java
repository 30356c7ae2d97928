/// Operators that hold no rows. Each is a sink that passes batches on to another.
@NullMarked
package skein.engine.stream;

import org.jspecify.annotations.NullMarked;
