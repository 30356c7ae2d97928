/// Hashes that outlive a query: the one that places rows on shards, and the sketches that count
/// distinct values with it.
@NullMarked
package skein.engine.hash;

import org.jspecify.annotations.NullMarked;
