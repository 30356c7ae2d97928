/// The names and values of settings, as SET reads them and SHOW prints them.
@NullMarked
package skein.sql.settings;

import org.jspecify.annotations.NullMarked;
