/// A connection to a warehouse over Flight SQL, which hands out results as PostgreSQL's text.
@NullMarked
package skein.clients.connection;

import org.jspecify.annotations.NullMarked;
