/// The settings of a session.
@NullMarked
package skein.core.settings;

import org.jspecify.annotations.NullMarked;
