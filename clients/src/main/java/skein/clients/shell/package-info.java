/// The SQL shell: it cuts text into statements and runs them, from a script or from a terminal.
@NullMarked
package skein.clients.shell;

import org.jspecify.annotations.NullMarked;
