/// Checks CREATE, DROP and the statements that maintain tables against the catalog, and turns them
/// into catalog records and commands. Nothing is changed here: the coordinator commits the result.
@NullMarked
package skein.sql.define;

import org.jspecify.annotations.NullMarked;
