package skein.engine.scan;

import org.jspecify.annotations.Nullable;
import skein.engine.key.KeySet;
import skein.engine.vector.Vector;

/// The keys of a join's build side, as a runtime filter.
///
/// @param keys their summary, or null if their type has none
/// @param admitsNull whether a NULL can find a match
public record KeyFilter(Vector column, int rowCount, @Nullable KeySet keys, boolean admitsNull) {}
