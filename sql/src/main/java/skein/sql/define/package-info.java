/// Compiles CREATE, ALTER, TRUNCATE and DROP. A statement edits a [Workspace], its own copy of the
/// catalog, which turns the edits into steps: locks, changes of the catalog, and plans that verify
/// or copy rows. Nothing is changed here: the coordinator runs the steps.
///
/// Every partition carries its own copy of what it inherits, so a change of a table is made to its
/// whole tree. The same statement, catalog and ids always give the same changes, which is how a
/// commit tells whether another transaction's definitions got in the way.
@NullMarked
package skein.sql.define;

import org.jspecify.annotations.NullMarked;
