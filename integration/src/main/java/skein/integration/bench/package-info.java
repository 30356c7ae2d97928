/// `skein bench`: benchmarks that run Skein beside a peer, on the same data and through the same
/// kind of client, and check every answer against the peer's.
@NullMarked
package skein.integration.bench;

import org.jspecify.annotations.NullMarked;
