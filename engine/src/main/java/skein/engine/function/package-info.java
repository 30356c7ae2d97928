/// SQL's functions, operators and casts. Each is declared once, on the static method that computes
/// it.
@NullMarked
package skein.engine.function;

import org.jspecify.annotations.NullMarked;
