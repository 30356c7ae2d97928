/// Prints results as a table, CSV or JSON. No format holds a whole result in memory.
@NullMarked
package skein.clients.output;

import org.jspecify.annotations.NullMarked;
