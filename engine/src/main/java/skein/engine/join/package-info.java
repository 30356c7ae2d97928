/// Joins of every kind. The build side is collected into one batch and indexed once, by hashing or
/// by sorting; workers then probe it without locks, pass on pairs of row numbers, and read only the
/// columns that a condition or the output needs.
@NullMarked
package skein.engine.join;

import org.jspecify.annotations.NullMarked;
