/// The bridge to Calcite's relational algebra. The binder builds expressions with
/// [skein.sql.algebra.Rex] and relations with [skein.sql.algebra.Algebra].
///
/// Calcite sees the structure of a query: its operators, logic and comparisons. Types, constants
/// and functions are opaque to it, so that it never computes a value by its own rules.
@NullMarked
package skein.sql.algebra;

import org.jspecify.annotations.NullMarked;
