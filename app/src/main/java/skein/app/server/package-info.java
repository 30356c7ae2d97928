/// What every server process needs around its role: a private directory, a log file, the
/// administrator's first password, and an orderly end.
@NullMarked
package skein.app.server;

import org.jspecify.annotations.NullMarked;
