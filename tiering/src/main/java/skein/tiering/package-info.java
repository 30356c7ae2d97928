/// Moves parts between a shard's disk and Parquet objects in a tablespace, and reads them there.
///
/// The shard's log is the only record of which objects exist. It names an object before the upload
/// starts, a part's local file goes only after the log says that the object replaces it, and only
/// objects that the log names are ever deleted. So a crash at any step loses nothing, doubles
/// nothing, and leaves no object behind for good.
@NullMarked
package skein.tiering;

import org.jspecify.annotations.NullMarked;
