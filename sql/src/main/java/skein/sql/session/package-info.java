/// The settings that SET, RESET and SHOW name.
@NullMarked
package skein.sql.session;

import org.jspecify.annotations.NullMarked;
