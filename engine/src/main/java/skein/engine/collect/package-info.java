/// Aggregates that need all the rows of a group or a frame, in order. Each is a
/// [skein.engine.collect.Collector]; operators find, sort and spill its rows.
@NullMarked
package skein.engine.collect;

import org.jspecify.annotations.NullMarked;
