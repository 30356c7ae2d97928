package skein.engine.scan;

import skein.engine.key.KeySet;

/// The keys of a join's build side, as a runtime filter.
///
/// @param admitsNull whether a NULL can find a match
public record KeyFilter(KeySet keys, boolean admitsNull) {}
