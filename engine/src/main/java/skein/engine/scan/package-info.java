/// Reads stored rows. Each test of a scan first judges a whole row group by its bounds, and then
/// narrows a list of rows, reading only its own columns for only the rows that are left. Output
/// columns are read last, for the rows that passed everything.
@NullMarked
package skein.engine.scan;

import org.jspecify.annotations.NullMarked;
