/// Decides where each part of a plan runs. Every node gets a [skein.sql.distribution.Locus], and
/// rows move only where a node's input is not where the node needs it.
@NullMarked
package skein.sql.distribution;

import org.jspecify.annotations.NullMarked;
