/// Stored columns in the form that scans read. Local parts, the stash and Parquet objects all
/// decode to it, so a scan does not know which of them it reads.
@NullMarked
package skein.engine.block;

import org.jspecify.annotations.NullMarked;
