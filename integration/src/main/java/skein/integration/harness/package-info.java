/// Runs Skein as its users do, through `bin/skein`, for the benchmarks and the tests. Everything
/// here listens on loopback and keeps its files, saved passwords too, in a directory that the
/// caller names.
@NullMarked
package skein.integration.harness;

import org.jspecify.annotations.NullMarked;
