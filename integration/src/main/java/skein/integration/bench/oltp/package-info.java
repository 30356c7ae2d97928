/// The parts of `skein bench oltp`. Each sends the same SQL to every database, one database at a
/// time, and checks what it gets back. Skein is the first of the databases.
@NullMarked
package skein.integration.bench.oltp;

import org.jspecify.annotations.NullMarked;
