/// The plan while its cost-based choices are made. Its columns have ids that are unique in the
/// statement, where Calcite's and the final plan's have positions, so joins can be reordered and
/// motions added without renumbering anything.
@NullMarked
package skein.sql.logical;

import org.jspecify.annotations.NullMarked;
