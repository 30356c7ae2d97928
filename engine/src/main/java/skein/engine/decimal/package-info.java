/// Exact arithmetic on the unscaled values of numerics.
@NullMarked
package skein.engine.decimal;

import org.jspecify.annotations.NullMarked;
