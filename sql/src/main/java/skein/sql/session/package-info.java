/// The statements that lock tables and keep them up.
@NullMarked
package skein.sql.session;

import org.jspecify.annotations.NullMarked;
