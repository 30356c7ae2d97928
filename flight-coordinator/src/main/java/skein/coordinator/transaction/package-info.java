/// Transactions as a session sees them.
///
/// An [skein.coordinator.transaction.OpenTransaction] is the work: rows and locks on the segments,
/// changes of the catalog, and snapshots. A statement that stands alone has one to itself. A
/// [skein.coordinator.transaction.Block] is what BEGIN opens: it keeps one across statements, with
/// savepoints, and remembers a failure. [skein.coordinator.transaction.Blocks] knows each session's
/// block, and rolls back those that their clients have left.
@NullMarked
package skein.coordinator.transaction;

import org.jspecify.annotations.NullMarked;
