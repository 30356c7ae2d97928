/// The states of aggregates that need more than a word, and no more however many rows a group has:
/// moments, first and last values, and sketches. A state travels between the steps of an aggregate
/// as a bytea, which lasts no longer than its query.
@NullMarked
package skein.engine.summary;

import org.jspecify.annotations.NullMarked;
