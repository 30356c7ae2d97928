/// What the compiler is given and what it returns. These are plain records, so the coordinator sees
/// neither syntax nor Calcite.
@NullMarked
package skein.sql.command;

import org.jspecify.annotations.NullMarked;
