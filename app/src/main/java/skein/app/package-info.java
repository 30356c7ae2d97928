/// The entry point of the `skein` command. `bin/skein` chooses the JVM's options and runs [Skein].
@NullMarked
package skein.app;

import org.jspecify.annotations.NullMarked;
