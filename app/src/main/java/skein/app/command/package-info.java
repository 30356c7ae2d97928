/// The commands of `skein`, one class each. They read options and print; the work is done
/// elsewhere.
@NullMarked
package skein.app.command;

import org.jspecify.annotations.NullMarked;
