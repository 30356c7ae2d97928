/// Gives syntax its meaning: looks up names, infers types and picks overloads by PostgreSQL's
/// rules, and builds the algebra that the optimizer plans. [skein.sql.bind.Binder] is the entry
/// point.
///
/// Three ideas carry the package:
///
/// - An `Operand` is a bound expression whose type may still be open. A quoted literal, a NULL or a
///   parameter gets its type from whatever uses it, through `Coercions`.
/// - A `Stage` is the input of the operator that is being built, and a `Scope` gives names to its
///   columns. A name that is found in an enclosing scope becomes a correlated reference.
/// - In a grouped query, expressions are first bound to the ungrouped row. `Groups` then replaces
///   the parts that are keys or aggregates, and any column that is left over is an error.
///
/// Writes start in `ModificationBinder`. `Effects` collects what a statement locks and writes, and
/// the queries that must run before its main one.
@NullMarked
package skein.sql.bind;

import org.jspecify.annotations.NullMarked;
